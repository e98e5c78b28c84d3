//! The operator's MCP servers.
//!
//! Each is kept connected by a task of its own, so one that is slow, dead or misconfigured holds up
//! nothing else.

mod connection;
mod discovery;
mod error;
mod grant;
mod parameters;
mod personal;
mod provider;
mod sandbox;
mod server;
mod settings;
mod sign_in;
mod tool;

use std::sync::Arc;

use anyhow::Context;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use self::provider::McpAccounts;
use crate::{
    base::config::{self, Config},
    connectors::provider::AccountProvider,
};

pub use error::{CallError, Fault};
pub(crate) use personal::Personal;
pub use sandbox::Sandbox;
pub(crate) use sandbox::{CONFINE, confinement::Confinement};
pub use server::{Server, State, Status};
pub use tool::Output;
pub(crate) use tool::RemoteTool;

/// Dropping this stops the servers too, but without waiting for them.
#[derive(Default)]
pub struct Servers {
    all: Vec<Arc<Server>>,
    tasks: TaskTracker,
    stop: CancellationToken,
}

impl Servers {
    /// Starts those of `MCP_CONFIG`, if it is set.
    pub fn configured(config: &Config) -> anyhow::Result<Self> {
        let Some(file) = &config.mcp_config else { return Ok(Self::default()) };
        let variables: settings::Variables = config::pairs()?.collect();
        Self::start(&Sandbox::of(config, file), &variables, config.allow_private_hosts)
            .context("MCP_CONFIG")
    }

    /// Starts connecting and returns at once. `variables` fill each `${NAME}` in its file. Only a
    /// file that cannot be read at all is an error: a bad entry shows in its own status.
    pub fn start(
        sandbox: &Sandbox,
        variables: &settings::Variables,
        allow_private_hosts: bool,
    ) -> anyhow::Result<Self> {
        let mut servers = Self::default();
        for entry in settings::read(&sandbox.mcp_config, variables)? {
            let stop = servers.stop.clone();
            let server =
                Server::start(entry, sandbox.clone(), allow_private_hosts, &servers.tasks, stop);
            servers.all.push(server);
        }
        Ok(servers)
    }

    pub fn all(&self) -> &[Arc<Server>] {
        &self.all
    }

    /// The provider of people's own accounts at these servers.
    pub(crate) fn accounts(&self, allow_private_hosts: bool) -> Box<dyn AccountProvider> {
        let sign_ins = self.all.iter().filter_map(|server| server.sign_in.clone()).collect();
        Box::new(McpAccounts { sign_ins, allow_private_hosts })
    }

    /// Closes every connection and waits for the child processes to end.
    pub async fn shutdown(&self) {
        self.stop.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }
}

impl Drop for Servers {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}
