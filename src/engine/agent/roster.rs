//! Who can be given a step: built-in specialists, the operator's, and one for each MCP server.

use std::{borrow::Cow, sync::Arc};

use anyhow::ensure;

use super::definitions::{Agent, INTERNAL, SERVER, SPECIALIST_RULES};
use crate::{
    base::{Trust, clip},
    connectors::mcp::{Server, State},
    engine::{
        abilities::Abilities,
        library::{self, AgentFile, Mode},
        services::Services,
        tool::AnyTool,
    },
    llm::Tier,
};

/// In an agent's file, `mcp` means every server. One server is `mcp-NAME`.
const MCP: &str = "mcp";
/// Limits the list of tool names that stands in for a server's missing description.
const LONGEST_LISTING: usize = 300;
const FILE_MAX_TOKENS: u32 = 2048;

#[derive(Clone, Copy)]
pub enum Specialist<'a> {
    BuiltIn(&'static Agent<'static>),
    File(&'a AgentFile),
    Server(&'a Arc<Server>),
}

impl<'a> Specialist<'a> {
    pub fn all(services: &'a Services) -> Vec<Self> {
        let files = services.library.agents.loaded.iter().filter(|it| it.mode == Mode::Specialist);
        let servers =
            services.mcp.all().iter().filter(|it| it.status().state != State::Misconfigured);
        let built_in = services.abilities().specialists().into_iter();
        let built_in = built_in.filter(|it| (it.is_offered)(&services.config)).map(Self::BuiltIn);
        built_in.chain(files.map(Self::File)).chain(servers.map(Self::Server)).collect()
    }

    /// Those that a primary agent may use.
    pub fn serving(services: &'a Services, primary: &AgentFile) -> Vec<Self> {
        let mut all = Self::all(services);
        all.retain(|specialist| specialist.serves(primary));
        all
    }

    pub fn name(&self) -> Cow<'a, str> {
        match self {
            Self::BuiltIn(agent) => agent.name.into(),
            Self::File(file) => file.name.as_str().into(),
            Self::Server(server) => {
                format!("{MCP}-{}", library::slug(&server.name).as_ref().unwrap_or(&server.name))
                    .into()
            }
        }
    }

    pub fn description(&self) -> Cow<'a, str> {
        match self {
            Self::BuiltIn(agent) => agent.description.into(),
            Self::File(file) => file.description.as_str().into(),
            Self::Server(server) => describe(server).into(),
        }
    }

    pub fn is_server(&self) -> bool {
        matches!(self, Self::Server(_))
    }

    pub fn is_isolated(&self) -> bool {
        matches!(self, Self::BuiltIn(agent) if agent.is_isolated)
    }

    /// Its own prompt, without the rules that all specialists share.
    pub fn guidance(&self) -> &'a str {
        let prompt = match self {
            Self::BuiltIn(agent) => agent.prompt,
            Self::File(file) => &file.prompt,
            Self::Server(_) => SERVER,
        };
        prompt.trim_end()
    }

    pub fn prompt(&self) -> String {
        format!("{}\n\n{SPECIALIST_RULES}", self.guidance())
    }

    pub fn limits(&self) -> (Tier, u32) {
        match self {
            Self::BuiltIn(agent) => (agent.tier, agent.max_tokens),
            Self::File(_) | Self::Server(_) => (Tier::Main, FILE_MAX_TOKENS),
        }
    }

    /// Those that are the same for everyone, which a server's need not be.
    pub fn tools(&self, abilities: &Abilities) -> Vec<Arc<dyn AnyTool>> {
        match self {
            Self::BuiltIn(agent) => abilities.tools_of(agent),
            Self::File(file) => file.tools.iter().filter_map(|it| abilities.tool(it)).collect(),
            Self::Server(_) => Vec::new(),
        }
    }

    /// Its initial trust. An MCP server writes its own tool descriptions, so they are untrusted.
    pub fn trust(&self) -> Trust {
        match self {
            Self::Server(server) => Trust::Server(server.name.clone()),
            Self::BuiltIn(_) | Self::File(_) => Trust::Trusted,
        }
    }

    pub fn serves(&self, primary: &AgentFile) -> bool {
        let is_this = |name: &String| self.name() == *name || (self.is_server() && name == MCP);
        primary.specialists.as_ref().is_none_or(|listed| listed.iter().any(is_this))
    }
}

/// A server's text is untrusted, so the planner sees only its tool names, sanitised.
fn describe(server: &Server) -> String {
    let status = server.status();
    let plain = |name: &str| name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    let names = status.tools.iter().map(|tool| plain(&tool.name));
    match (&server.description, names.collect::<Vec<_>>().join(", ")) {
        (Some(description), _) => description.split_whitespace().collect::<Vec<_>>().join(" "),
        (None, names) if names.is_empty() => format!("uses the service {}", server.name),
        (None, names) => format!("uses {}: {}", server.name, clip(&names, LONGEST_LISTING)),
    }
}

/// Refuses an operator's agent that takes a built-in name, or names a tool or a specialist that is
/// neither built in nor among `files`.
pub fn check_file(
    abilities: &Abilities,
    file: &AgentFile,
    files: &[AgentFile],
) -> anyhow::Result<()> {
    let built_in = abilities.specialists();
    let is_built_in = |name: &str| built_in.iter().any(|agent| agent.name == name);
    let offered: Vec<_> = built_in.iter().flat_map(|agent| abilities.tools_of(agent)).collect();
    for name in file.names() {
        let is_reserved = is_built_in(name)
            || INTERNAL.iter().any(|agent| agent.name == name)
            || names_servers(name);
        ensure!(!is_reserved, "the name {name} is taken");
    }
    for (position, tool) in file.tools.iter().enumerate() {
        let is_known = offered.iter().any(|it| it.name() == tool);
        ensure!(is_known, "there is no tool {tool}");
        ensure!(!file.tools[..position].contains(tool), "it lists {tool} twice");
    }
    for name in file.specialists.iter().flatten() {
        let is_file = files.iter().any(|it| it.mode == Mode::Specialist && it.name == *name);
        let is_known = is_file || is_built_in(name) || names_servers(name);
        ensure!(is_known, "there is no specialist {name}");
    }
    Ok(())
}

fn names_servers(name: &str) -> bool {
    name.split('-').next() == Some(MCP)
}
