//! Pages that people open from a link in a text. A link opens one page of one person, and
//! opening it changes nothing.

mod actions;
mod admin;
mod answer;
mod commands;
mod generated;
mod links;
mod long_answer;
mod message;
mod routes;
mod specialist;
mod store;
mod tools;

use self::{
    actions::{PageBefore, StateBefore},
    commands::{Edit, Pages},
    specialist::UI,
    tools::{GenerateUi, OpenLivePage, ReadPageState, WritePageState},
};
use crate::{
    engine::{Abilities, Toolset, people::Table, tool::UndoHandler},
    features::Feature,
    http::Site,
};

pub use generated::draft::Draft;

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities {
            tools: vec![
                Toolset::of(&UI)
                    .with(GenerateUi)
                    .with(OpenLivePage)
                    .with(ReadPageState)
                    .with(WritePageState),
            ],
            commands: vec![&Edit, &Pages],
            undo: vec![UndoHandler::of::<PageBefore>(), UndoHandler::of::<StateBefore>()],
            tables: vec![
                Table::of_person("pages").withholding(&["token"]),
                Table::new(
                    "page_changes",
                    "page_id in (select id from pages where person_id = $1)",
                ),
            ],
            chores: vec![
                ("long answers", |services| Box::pin(long_answer::prune(services))),
                ("page changes", |services| Box::pin(actions::prune_change_ids(services))),
            ],
            long_answers: Some(long_answer::KEEPING),
            ..Abilities::default()
        },
        site: Site {
            routes: vec![routes::routes],
            admin: vec![admin::all],
            console: vec![include_str!("console.js")],
            link_to: Some(|scope, page, address| {
                Box::pin(links::to_live_page(scope, page, address))
            }),
            ..Site::default()
        },
    }
}
