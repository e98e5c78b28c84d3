//! The agents and MCP servers that this copy of the service has loaded.

use axum::extract::{Query, State};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    engine::agent::Specialist,
    http::{
        Shared,
        admin::{
            endpoint::{Endpoint, endpoints},
            paging::{Listed, Page, Paging},
        },
    },
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_agents, list_mcp_servers]
}

#[derive(Serialize, ToSchema)]
struct Agent {
    name: String,
    /// `primary`, which a person can select, `specialist`, which runs steps, or `broken`.
    role: &'static str,
    /// For a broken one, whose `name` is its file: why it did not load.
    description: String,
}

/// List agents
#[utoipa::path(get, path = "/agents", tag = "Agents", params(Paging),
    responses((status = 200, description = "By role, then name", body = Page<Agent>)))]
async fn list_agents(
    State(services): State<Shared>,
    Query(paging): Query<Paging>,
) -> Listed<Agent> {
    let agent = |role, name: &str, description: &str| Agent {
        name: name.into(),
        role,
        description: description.into(),
    };
    let (library, specialists) = (&services.library, Specialist::all(&services));
    let all = (library.primaries().map(|it| agent("primary", &it.name, &it.description)))
        .chain(specialists.iter().map(|it| agent("specialist", &it.name(), &it.description())))
        .chain(library.agents.broken.iter().map(|it| agent("broken", &it.file, &it.problem)));
    let key = |agent: &Agent| (agent.role.to_owned(), agent.name.clone());
    Ok(paging.page(paging.pick(all, key)?, key))
}

#[derive(Serialize, ToSchema)]
struct McpServer {
    name: String,
    description: Option<String>,
    /// `connecting`, `connected`, `retrying`, `misconfigured`, or `sign-in` if each person
    /// connects their own account.
    state: String,
    /// Empty unless connected.
    tools: Vec<String>,
    /// Kept after it recovers.
    last_error: Option<String>,
}

/// List MCP servers
#[utoipa::path(get, path = "/mcp-servers", tag = "Agents", params(Paging),
    responses((status = 200, description = "By name", body = Page<McpServer>)))]
async fn list_mcp_servers(
    State(services): State<Shared>,
    Query(paging): Query<Paging>,
) -> Listed<McpServer> {
    let all = services.mcp.all().iter().map(|server| {
        let status = server.status();
        McpServer {
            name: server.name.clone(),
            description: server.description.clone(),
            state: status.state.to_string(),
            tools: status.tools.iter().map(|tool| tool.name.clone()).collect(),
            last_error: status.last_error.map(|fault| fault.to_string()),
        }
    });
    let key = |server: &McpServer| server.name.clone();
    Ok(paging.page(paging.pick(all, key)?, key))
}
