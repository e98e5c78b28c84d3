//! The private Postgres: a cluster in `DATA_DIR`, run from installed binaries on a Unix socket.
//!
//! It never outlives the process that started it, and is restarted if it dies. Of several
//! processes on one `DATA_DIR`, the one with the lock on that directory runs the server. The
//! others use it, and one of them takes over when the lock comes free.

mod account;
mod binaries;
mod directory;
mod dump;
mod launch;
mod server;
mod space;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result};
use sqlx::postgres::PgConnectOptions;
use tokio::{task::JoinHandle, time};
use tokio_util::sync::{CancellationToken, DropGuard};

use self::{
    account::Account,
    binaries::Binaries,
    directory::Directory,
    server::{POLL, Server},
};

pub(crate) use binaries::OLDEST_MAJOR;

/// Long enough for recovery after a crash on a slow disk.
const START_LIMIT: Duration = Duration::from_secs(120);
const RESTART_PAUSE: Duration = Duration::from_secs(1);

pub struct Cluster {
    directory: Arc<Directory>,
    supervisor: JoinHandle<()>,
    stop: DropGuard,
}

impl Cluster {
    /// Creates the cluster if there is none, and returns once it accepts connections.
    pub async fn start(data_dir: &Path) -> Result<Self> {
        let directory = Arc::new(Directory::open(data_dir).await?);
        let server =
            time::timeout(START_LIMIT, start_or_join(&directory)).await.with_context(|| {
                format!("Postgres did not start in time: {}", directory.log_tail())
            })??;
        let stop = CancellationToken::new();
        let supervisor = tokio::spawn(supervise(directory.clone(), server, stop.clone()));
        Ok(Self { directory, supervisor, stop: stop.drop_guard() })
    }

    /// The major version of Postgres that `start` would use. Creates nothing.
    pub async fn version(data_dir: &Path) -> Result<u32> {
        let cluster = Self::path(data_dir);
        let account = Account::choose([&cluster, data_dir])?;
        Ok(Binaries::for_cluster(&cluster, account).await?.major)
    }

    /// Where the cluster of `data_dir` is, or would be.
    pub fn path(data_dir: &Path) -> PathBuf {
        data_dir.join(directory::CLUSTER)
    }

    pub fn options(&self) -> PgConnectOptions {
        self.directory.options()
    }

    /// Fails if the disk is too full for Postgres to keep writing.
    pub fn ensure_room(&self) -> Result<()> {
        space::ensure_room(&self.directory.data_dir, space::TO_RUN)
    }

    /// Returns once the server has shut down, unless another process runs it.
    pub async fn stop(self) {
        drop(self.stop);
        if let Err(error) = self.supervisor.await {
            tracing::error!(%error, "the supervisor of Postgres failed");
        }
    }
}

/// `None` if another process runs the server.
async fn start_or_join(directory: &Directory) -> Result<Option<Server>> {
    loop {
        let server = Server::start_if_vacant(directory).await?;
        if server.is_some() || directory.accepts_connections().await {
            return Ok(server);
        }
        time::sleep(POLL).await;
    }
}

async fn supervise(directory: Arc<Directory>, mut server: Option<Server>, stop: CancellationToken) {
    loop {
        let vacancy = async {
            if let Some(running) = &mut server {
                running.exited().await;
                tracing::error!(log = directory.log_tail(), "Postgres stopped; restarting it");
                server = None;
            }
            time::sleep(RESTART_PAUSE).await;
        };
        if stop.run_until_cancelled(vacancy).await.is_none() {
            break;
        }
        // Not cut short by a stop, which could then return while this server was still running.
        match time::timeout(START_LIMIT, Server::start_if_vacant(&directory)).await {
            Ok(Ok(started)) => server = started,
            Ok(Err(error)) => tracing::error!("cannot restart Postgres: {error:#}"),
            Err(_) => tracing::error!(log = directory.log_tail(), "Postgres did not start in time"),
        }
    }
    if let Some(server) = server {
        server.stop().await;
    }
}
