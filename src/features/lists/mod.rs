//! Named lists, such as groceries.

mod actions;
mod admin;
mod page;
mod store;
mod tools;

use self::{
    actions::ItemsBefore,
    page::ListsPage,
    tools::{MarkItems, ShowList},
};
use crate::{
    engine::{Abilities, Toolset, people::Table, tool::UndoHandler},
    features::{Feature, memory::MEMORY},
    http::Site,
};

pub use store::{ItemState, items};
pub use tools::{AddToList, for_model};

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities {
            tools: vec![Toolset::of(&MEMORY).with(AddToList).with(ShowList).with(MarkItems)],
            undo: vec![UndoHandler::of::<ItemsBefore>()],
            withheld: vec![("item", |work, id| Box::pin(tools::read_withheld(work, id)))],
            tables: vec![Table::of_person("list_items")],
            ..Abilities::default()
        },
        site: Site { admin: vec![admin::all], live_pages: vec![&ListsPage], ..Site::default() },
    }
}
