//! Facts about a person: remembering, recalling and forgetting them.

mod actions;
mod admin;
mod commands;
mod context;
mod forgetting;
mod gist;
mod indexing;
mod learning;
mod neighbours;
mod newest;
mod page;
pub mod recall;
mod room;
mod shortcuts;
mod specialist;
mod store;
mod tools;
pub mod vectors;

use self::{
    commands::Memory,
    forgetting::{FactsChanged, FactsLearned},
    learning::{LearnFacts, Learning, LearningBefore, SetLearning},
    page::MemoryPage,
    tools::{ForgetFact, RecallFacts, ShowFacts},
};
use crate::{
    engine::{Abilities, Toolset, people::Table, tool::UndoHandler},
    features::Feature,
    http::Site,
};

pub(crate) use specialist::MEMORY;
pub(crate) use store::newest;
pub(crate) use tools::RememberFact;

const OWN_VECTORS: &str = "block_id in (select id from vector_blocks where person_id = $1)";

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities {
            tools: vec![
                Toolset::of(&MEMORY)
                    .with(RememberFact)
                    .with(RecallFacts)
                    .with(ForgetFact)
                    .with(SetLearning),
                Toolset::unlisted().with(ShowFacts).with(LearnFacts),
            ],
            commands: vec![&Memory, &Learning],
            shortcuts: vec![
                shortcuts::recognise,
                shortcuts::recognise_question,
                learning::recognise,
            ],
            undo: vec![
                UndoHandler::of::<FactsChanged>(),
                UndoHandler::of::<FactsLearned>(),
                UndoHandler::of::<LearningBefore>(),
            ],
            observations: vec![learning::FACTS],
            learn: Some(|work| Box::pin(learning::pick(work))),
            context: vec![|work, request| Box::pin(context::facts(work, request))],
            withheld: vec![("fact", |work, id| Box::pin(context::read_withheld(work, id)))],
            tables: vec![
                Table::of_person("vector_blocks").withholding(&["entries"]).only_talk(),
                Table::new("vectors", OWN_VECTORS).withholding(&["vector"]).only_talk(),
                Table::of_person("forgotten_marks").withholding(&["digests"]).only_talk(),
                Table::of_person("facts"),
            ],
            chores: vec![
                ("forgotten facts", |services| Box::pin(forgetting::erase_forgotten(services))),
                ("indexing", |services| Box::pin(indexing::catch_up(services))),
            ],
            on_start: vec![
                |services| Box::pin(forgetting::hide_after_upgrade(services)),
                |services| {
                    services.kept.push(Box::new(indexing::CaughtUp::default()));
                    Box::pin(async { Ok(()) })
                },
            ],
            upkeep: Some(|services, person, lease| {
                Box::pin(indexing::index(services, person, lease))
            }),
            ..Abilities::default()
        },
        site: Site {
            admin: vec![admin::all],
            console: vec![include_str!("console.js")],
            live_pages: vec![&MemoryPage],
            ..Site::default()
        },
    }
}
