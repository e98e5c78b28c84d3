//! The built-in primary agents: `general`, and the files that features compile in.

use super::agent::{AgentFile, Mode};
use crate::engine::tool::Permits;

/// The agent that a thread starts with, and the only one that may delegate.
pub const GENERAL: &str = "general";

/// In the order that `/tab` goes through them.
pub(super) fn built_in(files: &[(&str, &str)]) -> anyhow::Result<Vec<AgentFile>> {
    let others = files.iter().map(|(name, text)| AgentFile::parse(name, text));
    std::iter::once(Ok(general())).chain(others).collect()
}

/// Takes the place of an agent whose file is gone. What that one was allowed is no longer known,
/// so this one only reads.
pub(super) fn stand_in(name: &str) -> AgentFile {
    AgentFile { name: name.into(), permits: Permits::NONE, ..general() }
}

/// It has no prompt of its own, so it adds nothing to any request.
fn general() -> AgentFile {
    AgentFile {
        name: GENERAL.into(),
        aliases: vec!["commander".into()],
        description: "everyday help with anything".into(),
        mode: Mode::Primary,
        permits: Permits::all(),
        specialists: None,
        tools: Vec::new(),
        prompt: String::new(),
    }
}
