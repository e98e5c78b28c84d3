//! Google sign-in and the operator's MCP servers.

use std::time::Duration;

use futures::future::join_all;
use url::Url;

use super::finding::{Finding, Subject};
use crate::{
    accounts::{AccountError, google::Google},
    config::{self, Config},
    mcp::{Server, Servers, State},
};

const GOOGLE: Subject = Subject("google");
const MCP: Subject = Subject("mcp");
/// `npx` may have to download a server first.
const MCP_PATIENCE: Duration = Duration::from_secs(60);

pub async fn google(config: &Config) -> Vec<Finding> {
    vec![try_google(config).await.unwrap_or_else(|error| {
        GOOGLE.failed(
            error,
            "Copy GOOGLE_CLIENT_ID and GOOGLE_CLIENT_SECRET from Google Cloud's Credentials \
             page, and check the network.",
        )
    })]
}

/// Google checks the client before the code, so a code that it calls invalid proves the client.
async fn try_google(config: &Config) -> anyhow::Result<Finding> {
    let Some(settings) = &config.google else {
        return Ok(GOOGLE.off("GOOGLE_CLIENT_ID and GOOGLE_CLIENT_SECRET add Gmail and Calendar"));
    };
    let google = Google::new(settings)?;
    let callback = Url::parse(&config.link(config.bind, "auth/google/callback"))?;
    match google.exchange("no-code", &google.consent(&callback).verifier, &callback).await {
        Ok(_) | Err(AccountError::Reconnect) => {
            Ok(GOOGLE.passed(format!("the client works; its redirect URIs must list {callback}")))
        }
        Err(error) => Err(error.into()),
    }
}

pub async fn mcp(config: &Config) -> Vec<Finding> {
    let Some(file) = &config.mcp_config else { return vec![MCP.off("MCP_CONFIG adds servers")] };
    let variables = config::pairs().into_iter().flatten().collect();
    let servers = match Servers::start(file, &variables) {
        Ok(servers) => servers,
        Err(error) => return vec![MCP.failed(error, "Correct the file that MCP_CONFIG names.")],
    };
    let findings = join_all(servers.all().iter().map(|server| mcp_server(server))).await;
    servers.shutdown().await;
    findings
}

async fn mcp_server(server: &Server) -> Finding {
    let name = &server.name;
    let status = server.wait_for(MCP_PATIENCE, |status| status.state != State::Connecting).await;
    if status.state == State::Connected {
        return MCP.passed(format!("{name} offers {} tools", status.tools.len()));
    }
    let fault = status.last_error.map_or("it did not answer".into(), |fault| fault.to_string());
    MCP.failed(format!("{name}: {fault}"), "Correct its entry in MCP_CONFIG, or start the server.")
}
