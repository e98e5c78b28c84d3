//! The agent that plans give such work to.

use crate::engine::agent::Agent;

pub static EMAIL: Agent = Agent::specialist(
    "email-agent",
    "searches, reads, drafts, sends and watches mail; lists and stops alerts",
    include_str!("prompt.md"),
    4096,
);
