//! Speaks up without being asked, and with no model: watches on mail.

mod actions;
mod commands;
mod polling;
mod store;
mod tools;

use self::{
    actions::WatchBefore,
    commands::Watches,
    tools::{List, Start, Stop},
};
use crate::{
    engine::{Abilities, Toolset, people::Table, tool::UndoHandler},
    features::{Feature, mail::EMAIL},
    http::Site,
};

pub use store::move_watches;

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities {
            tools: vec![Toolset::of(&EMAIL).with(Start).with(List).with(Stop)],
            commands: vec![&Watches],
            undo: vec![UndoHandler::of::<WatchBefore>()],
            tables: vec![Table::of_person("watches"), Table::of_person("watched_mails")],
            duties: vec![("watches", |it| {
                Box::pin(async move { polling::keep_watching(&it).await })
            })],
            ..Abilities::default()
        },
        site: Site::default(),
    }
}
