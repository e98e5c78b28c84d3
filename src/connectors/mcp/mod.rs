//! The operator's MCP servers.
//!
//! Each is kept connected by a task of its own, so one that is slow, dead or misconfigured holds up
//! nothing else.

mod connection;
mod error;
mod parameters;
mod sandbox;
mod server;
mod settings;
mod tool;

use std::sync::Arc;

use anyhow::Context;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::base::config::{self, Config};

pub use error::{CallError, Fault};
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
        Self::start(&Sandbox::of(config, file), &config::pairs()?.collect()).context("MCP_CONFIG")
    }

    /// Starts connecting and returns at once. `variables` fill each `${NAME}` in its file. Only a
    /// file that cannot be read at all is an error: a bad entry shows in its own status.
    pub fn start(sandbox: &Sandbox, variables: &settings::Variables) -> anyhow::Result<Self> {
        let mut servers = Self::default();
        for entry in settings::read(&sandbox.mcp_config, variables)? {
            let stop = servers.stop.clone();
            servers.all.push(Server::start(entry, sandbox.clone(), &servers.tasks, stop));
        }
        Ok(servers)
    }

    pub fn all(&self) -> &[Arc<Server>] {
        &self.all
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
