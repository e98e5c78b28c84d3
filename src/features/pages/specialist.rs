//! The agent that plans give such work to.

use crate::engine::agent::Agent;

pub static UI: Agent = Agent::specialist(
    "ui-agent",
    "makes web pages, reads and logs to them; opens editors for stored data",
    include_str!("prompt.md"),
    8192,
);
