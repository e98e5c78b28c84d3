//! Named lists, such as groceries, which contacts may share.

mod actions;
mod admin;
mod admin_members;
mod items;
mod membership;
mod merging;
mod names;
mod page;
mod sharing;
mod shortcuts;
mod store;
mod tools;
mod wording;

use self::{
    actions::ItemsBefore,
    membership::ListBefore,
    merging::Merged,
    page::ListsPage,
    sharing::Shared,
    tools::{ChangeList, MarkItems, ShowList},
};
use crate::{
    engine::{Abilities, Toolset, people::Table, tool::UndoHandler},
    features::{Feature, memory::MEMORY},
    http::Site,
};

pub use items::{ItemState, all as items};
pub use membership::leave_unagreed;
pub use sharing::share;
pub use shortcuts::{Named, named};
pub use tools::AddToList;
pub use wording::for_model;

/// A list that the person has left is no longer theirs to read, unless nobody else has it.
const OWN_LISTS: &str = "person_id = $1
    or id in (select list_id from list_members where person_id = $1 and is_current)";
const OWN_ITEMS: &str = "person_id = $1 or list_id in (
    select id from lists where person_id = $1
    union select list_id from list_members where person_id = $1 and is_current)";

pub fn feature() -> Feature {
    let tools =
        Toolset::of(&MEMORY).with(AddToList).with(ShowList).with(MarkItems).with(ChangeList);
    Feature {
        abilities: Abilities {
            tools: vec![tools],
            shortcuts: vec![shortcuts::recognise],
            undo: vec![
                UndoHandler::of::<ItemsBefore>(),
                UndoHandler::of::<ListBefore>(),
                UndoHandler::of::<Shared>(),
                UndoHandler::of::<Merged>(),
            ],
            withheld: vec![
                ("item", |work, id| Box::pin(tools::withheld_item(work, id))),
                ("list", |work, id| Box::pin(tools::withheld_name(work, id))),
            ],
            tables: vec![
                Table::new("lists", OWN_LISTS),
                Table::of_person("list_members"),
                Table::new("list_items", OWN_ITEMS).withholding(&["changed_by"]),
            ],
            before_erasure: vec![|conn, person| Box::pin(membership::leave_all(conn, person))],
            ..Abilities::default()
        },
        site: Site {
            admin: vec![admin::all, admin_members::all],
            console: vec![include_str!("console.js")],
            live_pages: vec![&ListsPage],
            ..Site::default()
        },
    }
}
