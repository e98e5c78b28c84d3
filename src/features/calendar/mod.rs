//! Calendar events. Code resolves every time and words every receipt. A model sees what outsiders
//! wrote in an event only by asking for it, which marks its step.

mod answering;
mod answers;
mod change;
mod create;
mod fields;
mod ids;
mod links;
mod list;
mod page;
mod plan;
mod reading;
mod specialist;
mod timing;
mod undo;
mod wording;

use self::{
    answering::AnswerInvitation,
    change::{Delete, Update},
    list::List,
    page::AgendaPage,
    undo::EventChange,
};
use crate::{
    engine::{Abilities, Toolset, people::Table, tool::UndoHandler},
    features::Feature,
    http::Site,
};

pub use answers::mark_accepted;
pub use create::Create;
pub use reading::{find_any, read};
pub use specialist::CALENDAR;
pub use wording::{Wording, title};

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities {
            tools: vec![
                Toolset::of(&CALENDAR)
                    .with(Create)
                    .with(List)
                    .with(Update)
                    .with(Delete)
                    .with(AnswerInvitation),
            ],
            undo: vec![UndoHandler::of::<EventChange>()],
            tables: vec![Table::of_person("invitation_answers")],
            ..Abilities::default()
        },
        site: Site { live_pages: vec![&AgendaPage], ..Site::default() },
    }
}
