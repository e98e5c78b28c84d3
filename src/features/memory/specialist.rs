//! The agent that plans give such work to.

use crate::engine::agent::{Agent, Role};

pub static MEMORY: Agent = Agent::specialist(
    "memory-agent",
    "facts about them, past messages, lists such as groceries",
    include_str!("prompt.md"),
    2048,
)
.in_role(Role::TakesTheRest);
