//! The agent that plans give such work to.

use crate::engine::agent::Agent;

pub static EMAIL: Agent = Agent::specialist(
    "email-agent",
    "reads, sends, tidies and watches mail and its files",
    include_str!("prompt.md"),
    4096,
);
