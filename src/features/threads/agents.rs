//! `/agent`, `/agents`, `/subagents` and `/mcp`: who does a thread's work.

use std::sync::Arc;

use crate::{
    base::{Text, Words},
    connectors::mcp::{Fault, Server, State},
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
        ActionError::refused(phrase!(
            agent_unknown,
            nearest = nearest.unwrap_or(GENERAL),
            agents = names(library)
        ))
    })
}

fn listing(library: &Library, current: &AgentFile) -> Words {
    let mut text =
        phrase!(agent_current, name = current.name, read_only = current.permits.is_read_only())
            + "\n";
    for agent in library.primaries() {
        text = text + format!("\n{}: ", agent.name) + description(agent);
    }
    text
}

/// An operator's own description stays as it was written.
fn description(agent: &AgentFile) -> Words {
    let built_in = [
        phrase!(agent_general),
        phrase!(agent_build),
        phrase!(agent_create),
        phrase!(agent_explore),
        phrase!(agent_plan),
        phrase!(agent_advise),
    ];
    let found = built_in.into_iter().find(|it| *it == agent.description);
    found.unwrap_or_else(|| quote(&agent.description).into())
}

pub struct Select;

impl Command for Select {
    fn about(&self) -> About {
        About {
            name: "agent",
            aliases: &["tab"],
            arguments: phrase!(argument_name),
            summary: phrase!(about_agent),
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
        About { name: "agents", aliases: &[], arguments: "".into(), summary: phrase!(about_agents) }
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
            arguments: "on|off|toggle".into(),
            summary: phrase!(about_subagents),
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
                return Err(ActionError::refused(phrase!(
                    nearest_spelling,
                    command = format!("/subagents {nearest}")
                )));
            }
        };
        threads::set_delegation(scope.conn, scope.thread, on).await?;
        Ok(Text::trusted(match on {
            true => phrase!(subagents_on),
            false => phrase!(subagents_off),
        })
        .into())
    }
}

pub struct Mcp;

impl Command for Mcp {
    fn about(&self) -> About {
        About { name: "mcp", aliases: &[], arguments: "".into(), summary: phrase!(about_mcp) }
    }

    async fn run(&self, work: &Work, _: &mut Scope<'_>, _: &str) -> ActionResult<Reply> {
        Ok(match work.services.mcp.all() {
            [] => Text::trusted(phrase!(mcp_none)).into(),
            servers => Text::join(servers.iter().map(|server| state(server)), "\n").into(),
        })
    }
}

/// A fault in the settings quotes them.
fn cause(fault: &Fault) -> Words {
    match fault {
        Fault::Misconfigured(problem) => quote(problem).into(),
        other => other.into(),
    }
}

fn state(server: &Server) -> Text {
    let status = server.status();
    let state = match status.state {
        State::Connecting => phrase!(mcp_connecting),
        State::Connected => phrase!(mcp_connected),
        State::NeedsSignIn => {
            return Text::trusted(phrase!(mcp_needs_sign_in, name = quote(&server.name)));
        }
        State::Retrying => phrase!(mcp_retrying),
        State::Misconfigured => phrase!(mcp_misconfigured),
    };
    let line = phrase!(mcp_server, name = quote(&server.name), state, tools = status.tools.len());
    let error = status.last_error.map(|it| phrase!(mcp_last_error, error = cause(&it)));
    Text::trusted(Words::join([line, error.unwrap_or_default()], ". "))
}
