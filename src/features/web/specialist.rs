//! The agent that plans give such work to.

use crate::engine::agent::Agent;

pub static WEB: Agent = Agent::specialist(
    "web-agent",
    "searches for current facts, reads links, gives the weather, keeps their town. It sees no \
     history or facts, so if the text needs those, word a whole task for it",
    include_str!("prompt.md"),
    1024,
)
.isolated()
.offered_if(|config| config.web.is_on);
