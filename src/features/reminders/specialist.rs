//! The agent that plans give such work to.

use crate::engine::agent::Agent;

pub static SCHEDULER: Agent = Agent::specialist(
    "scheduler-agent",
    "reminders and scheduled tasks",
    include_str!("prompt.md"),
    2048,
);
