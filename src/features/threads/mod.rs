//! Threads, and the agent and switches that each has.

mod actions;
mod admin;
mod agents;
mod commands;
mod safe;
mod status;
mod tools;

use self::{
    actions::Closed,
    agents::{List, Mcp, Select, Subagents},
    commands::{Cancel, Clear, Close, New},
    safe::Safe,
    status::{Id, Status},
};
use crate::{
    engine::{Abilities, tool::UndoHandler},
    features::Feature,
    http::Site,
};

pub use tools::ShowStatus;

pub fn feature() -> Feature {
    Feature {
        abilities: Abilities {
            commands: vec![
                &Safe, &Cancel, &Clear, &New, &Close, &Status, &Id, &Select, &List, &Subagents,
                &Mcp,
            ],
            primaries: vec![
                ("plan", include_str!("primaries/plan.md")),
                ("build", include_str!("primaries/build.md")),
                ("explore", include_str!("primaries/explore.md")),
                ("strategist", include_str!("primaries/strategist.md")),
                ("creator", include_str!("primaries/creator.md")),
            ],
            undo: vec![UndoHandler::of::<Closed>()],
            ..Abilities::default()
        },
        site: Site { admin: vec![admin::all], ..Site::default() },
    }
}
