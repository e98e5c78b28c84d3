//! Reads photos and PDFs, and saves what is in them with other features' tools.

use crate::{
    engine::{
        Abilities, Toolset,
        agent::{Agent, Role},
    },
    features::{Feature, calendar, lists, memory, reminders},
    http::Site,
};

static PHOTO: Agent = Agent::specialist(
    "photo-agent",
    "reads photos and PDFs, and saves what is in them",
    include_str!("prompt.md"),
    4096,
)
.in_role(Role::ReadsFiles);

pub fn feature() -> Feature {
    let tools = Toolset::of(&PHOTO)
        .with(calendar::Create)
        .with(reminders::Create)
        .with(lists::AddToList)
        .with(memory::RememberFact);
    Feature {
        abilities: Abilities { tools: vec![tools], ..Abilities::default() },
        site: Site::default(),
    }
}
