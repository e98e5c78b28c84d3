//! `/agent`, `/agents`, `/subagents` and `/mcp`: who does a thread's work.

use std::sync::Arc;

use crate::{
    base::Text,
    connectors::mcp::Server,
    engine::{
        command::{self, About, Command, names, nearest_of},
        conversation::threads,
        library::{AgentFile, GENERAL, Library},
        reply::Reply,
        run::Work,
        tool::{ActionError, ActionResult, Scope, quote},
    },
};

/// The primary agent that a person typed, or a refusal with the nearest one.
pub(super) fn find<'a>(library: &'a Library, typed: &str) -> ActionResult<&'a Arc<AgentFile>> {
    library.primary(typed).ok_or_else(|| {
        let nearest = nearest_of(library.primaries().flat_map(|it| it.names()), typed);
        ActionError::refused(format!(
            "There is no such agent. The nearest is {}.\nAgents: {}",
            nearest.unwrap_or(GENERAL),
            names(library)
        ))
    })
}

fn listing(library: &Library, current: &AgentFile) -> String {
    let mode = if current.permits.is_read_only() { " (read-only)" } else { "" };
    let mut text = format!("Agent: {}{mode}\n", current.name);
    for agent in library.primaries() {
        text += &format!("\n{}: {}", agent.name, quote(&agent.description));
    }
    text
}

pub struct Select;

impl Command for Select {
    fn about(&self) -> About {
        About {
            name: "agent",
            aliases: &["tab"],
            arguments: "[name]",
            summary: "the next agent (or /tab), or that one",
        }
    }

    async fn run(&self, work: &Work, scope: &mut Scope<'_>, name: &str) -> ActionResult<Reply> {
        let library = &work.services.library;
        let mut later = library.primaries().skip_while(|it| it.name != work.agent.name).skip(1);
        let chosen = match (name, later.next()) {
            ("", Some(next)) => next,
            ("", None) => find(library, GENERAL)?,
            _ => find(library, name)?,
        };
        threads::set_agent(scope.conn, scope.thread, &chosen.name).await?;
        Ok(Text::trusted(listing(library, chosen)).into())
    }
}

pub struct List;

impl Command for List {
    fn about(&self) -> About {
        About { name: "agents", aliases: &[], arguments: "", summary: "the agents to choose from" }
    }

    async fn run(&self, work: &Work, _: &mut Scope<'_>, _: &str) -> ActionResult<Reply> {
        let library = &work.services.library;
        let listed = Text::trusted(listing(library, &work.agent));
        Ok(Text::join([listed, command::not_loaded(&library.agents.broken)], "\n\n").into())
    }
}

pub struct Subagents;

impl Command for Subagents {
    fn about(&self) -> About {
        About {
            name: "subagents",
            aliases: &["subagent"],
            arguments: "on|off|toggle",
            summary: "let general hand work to the other agents",
        }
    }

    async fn run(&self, work: &Work, scope: &mut Scope<'_>, word: &str) -> ActionResult<Reply> {
        let on = match word.to_lowercase().as_str() {
            "" | "on" | "enable" => true,
            "off" | "disable" => false,
            "toggle" => !work.thread.delegates(work.services.config.delegation_default),
            other => {
                let nearest = nearest_of(["on", "enable", "off", "disable", "toggle"], other);
                let nearest = nearest.unwrap_or_default();
                return Err(ActionError::refused(format!("The nearest is /subagents {nearest}.")));
            }
        };
        threads::set_delegation(scope.conn, scope.thread, on).await?;
        Ok(Text::trusted(match on {
            true => "Subagents are on. The general agent may hand work to the others.",
            false => "Subagents are off. The general agent does the work itself.",
        })
        .into())
    }
}

pub struct Mcp;

impl Command for Mcp {
    fn about(&self) -> About {
        About { name: "mcp", aliases: &[], arguments: "", summary: "the state of each MCP server" }
    }

    async fn run(&self, work: &Work, _: &mut Scope<'_>, _: &str) -> ActionResult<Reply> {
        Ok(match work.services.mcp.all() {
            [] => Text::trusted("No MCP server is set up. The operator can add one.").into(),
            servers => Text::join(servers.iter().map(|server| state(server)), "\n").into(),
        })
    }
}

fn state(server: &Server) -> Text {
    let status = server.status();
    let tools = command::counted(status.tools.len(), "tool");
    let error = status.last_error.map(|fault| format!(". Last error: {fault}")).unwrap_or_default();
    Text::trusted(quote(&format!("{}: {}, {tools}{error}", server.name, status.state)))
}
