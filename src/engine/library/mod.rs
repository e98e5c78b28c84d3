//! The agents that are Markdown files: the built-in primary ones, and the operator's.

mod agent;
mod files;
pub mod front_matter;
mod primaries;

use std::sync::Arc;

use anyhow::{Context, ensure};

use crate::base::{Tag, config::Config};

pub use agent::{AgentFile, Mode};
pub use files::{Broken, Loaded, slug, visible_entries};
pub use front_matter::List;
pub use primaries::GENERAL;

/// All that was read at start-up.
pub struct Library {
    /// The operator's own agents, primary or not.
    pub agents: Loaded<AgentFile>,
    primaries: Vec<Arc<AgentFile>>,
}

impl Library {
    /// `compiled` has the name and the text of each built-in agent's file.
    /// `check` may refuse an agent's file, given all the files that have loaded before it.
    pub fn load(
        config: &Config,
        compiled: &[(&str, &str)],
        check: impl Fn(&AgentFile, &[AgentFile]) -> anyhow::Result<()>,
    ) -> anyhow::Result<Self> {
        let built_in = primaries::built_in(compiled)?;
        let check = |agent: &AgentFile, earlier: &[AgentFile]| {
            for name in agent.names() {
                let mut taken = built_in.iter().chain(earlier).flat_map(AgentFile::names);
                let is_free = !Tag::is_of_thread(name) && taken.all(|other| other != name);
                ensure!(is_free, "the name {name} is taken");
            }
            check(agent, earlier)
        };
        let agents = config.agents_dir.as_deref().map(|path| AgentFile::read_all(path, check));
        let agents = agents.transpose().context("AGENTS_DIR")?.unwrap_or_default();

        let added = agents.loaded.iter().filter(|agent| agent.mode == Mode::Primary).cloned();
        let primaries = built_in.into_iter().chain(added).map(Arc::new).collect();
        Ok(Self { agents, primaries })
    }

    /// The agents that a person can select, `general` first.
    pub fn primaries(&self) -> impl Iterator<Item = &Arc<AgentFile>> + Clone {
        self.primaries.iter()
    }

    /// By its name or an alias, as a person might type it.
    pub fn primary(&self, typed: &str) -> Option<&Arc<AgentFile>> {
        let name = slug(typed)?;
        self.primaries().find(|agent| agent.names().any(|known| known == name))
    }

    /// The agent that a thread or a run has stored, whose file may since have been removed.
    pub fn selected(&self, name: &str) -> Arc<AgentFile> {
        self.primary(name).cloned().unwrap_or_else(|| Arc::new(primaries::stand_in(name)))
    }
}
