//! The agent that plans give such work to.

use crate::engine::agent::Agent;

pub static WEB: Agent = Agent::specialist(
    "web-agent",
    "search, links, weather, their town. Sees no history, so give it a full task",
    include_str!("prompt.md"),
    1024,
)
.on_web();
