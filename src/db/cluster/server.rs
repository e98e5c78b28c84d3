//! Creates the cluster, cleans up after a crash, and starts and stops the server.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::Path,
    time::Duration,
};

use anyhow::{Context, Result};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use tokio::{net::UnixStream, time};

use super::{
    directory::{Directory, PORT, ROLE},
    launch::Launched,
    space,
};
use crate::base::config::unusable;

/// Relative to the cluster, which keeps the path short and the socket in a private directory.
const SOCKET_DIR: &str = ".";

pub struct Server {
    process: Launched,
    _data_dir_lock: File,
}

impl Server {
    /// `None` if another process has the lock on `DATA_DIR`.
    pub async fn start_if_vacant(directory: &Directory) -> Result<Option<Self>> {
        let Some(data_dir_lock) = try_lock(&directory.data_dir)? else { return Ok(None) };
        if !directory.cluster.join("PG_VERSION").exists() {
            create(directory).await?;
        }
        let handle = outlast_predecessor(directory).await?;
        let arguments = [
            &format!("--port={PORT}"),
            &format!("--unix_socket_directories={SOCKET_DIR}"),
            "--listen_addresses=",
            // The detail of an error quotes the row, which may be someone's message.
            "--log_error_verbosity=terse",
            "--log_checkpoints=off",
        ];
        let mut process =
            Launched::new(directory, "postgres", &arguments, &directory.cluster, handle)?;
        while !directory.accepts_connections().await {
            if process.has_exited()? {
                return Err(directory.failure("Postgres did not start"));
            }
            time::sleep(POLL).await;
        }
        Ok(Some(Self { process, _data_dir_lock: data_dir_lock }))
    }

    pub async fn exited(&mut self) {
        if let Err(error) = self.process.wait().await {
            tracing::warn!(%error, "lost track of Postgres");
        }
    }

    pub async fn stop(mut self) {
        self.process.interrupt();
        self.exited().await;
    }
}

/// Builds the cluster under another name, so that an interruption cannot leave half of one.
async fn create(directory: &Directory) -> Result<()> {
    let draft = directory.cluster.with_extension("new");
    let unwritable = |error: io::Error| unusable(&directory.data_dir, &error);
    if draft.exists() {
        while try_lock(&draft).is_ok_and(|lock| lock.is_none()) {
            time::sleep(POLL).await;
        }
        fs::remove_dir_all(&draft).map_err(unwritable)?;
    }
    space::ensure_room(&directory.data_dir, space::TO_CREATE)?;
    fs::create_dir(&draft).map_err(unwritable)?;
    let handle = try_lock(&draft)?.context("another process is creating the database")?;
    // Searches need Unicode's letter cases, and byte order keeps indexes valid across upgrades.
    let ctype = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
    let arguments =
        ["--username", ROLE, "--auth=trust", "--encoding=UTF8", "--locale=C", "--lc-ctype", ctype];
    let status = Launched::new(directory, "initdb", &arguments, &draft, handle)?.wait().await?;
    if !status.success() {
        let failure = directory.failure("cannot create the database");
        // What cannot be removed now is removed at the next start.
        fs::remove_dir_all(&draft).ok();
        return Err(failure);
    }
    fs::rename(&draft, &directory.cluster)
        .and_then(|()| File::open(&directory.data_dir)?.sync_all())
        .with_context(|| {
            format!("{} is in the way, and is no cluster", directory.cluster.display())
        })
}

/// Stops a server that was left running, and returns the cluster's lock once its last process ends.
async fn outlast_predecessor(directory: &Directory) -> Result<File> {
    loop {
        if let Some(listener) = listener(&directory.socket()).await {
            // It may have gone already. Either way the next round finds out.
            let _ = kill(listener, Signal::SIGINT);
        } else if let Some(handle) = try_lock(&directory.cluster)? {
            remove_stale_locks(directory).map_err(|error| unusable(&directory.cluster, &error))?;
            return Ok(handle);
        }
        time::sleep(POLL).await;
    }
}

/// The socket names its process reliably, whereas the id in a file may have been reused.
async fn listener(socket: &Path) -> Option<Pid> {
    let pid = UnixStream::connect(socket).await.ok()?.peer_cred().ok()?.pid()?;
    // A process in another container shows as 0, which to `kill` means our own group.
    (pid > 0).then(|| Pid::from_raw(pid))
}

/// Postgres refuses to start while any process, even a zombie, has the id in these files.
/// Those of a server that the operator started by hand are left for Postgres to judge.
fn remove_stale_locks(directory: &Directory) -> io::Result<()> {
    let pid_file = directory.cluster.join("postmaster.pid");
    let Ok(recorded) = fs::read_to_string(&pid_file) else { return Ok(()) };
    if recorded.is_empty() || recorded.lines().nth(4) == Some(SOCKET_DIR) {
        for file in [directory.socket().with_added_extension("lock"), pid_file] {
            if file.exists() {
                fs::remove_file(file)?;
            }
        }
    }
    Ok(())
}

fn try_lock(path: &Path) -> Result<Option<File>> {
    let handle = File::open(path).map_err(|error| unusable(path, &error))?;
    match handle.try_lock() {
        Ok(()) => Ok(Some(handle)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => {
            Err(error).with_context(|| format!("cannot lock {}", path.display()))
        }
    }
}

pub(super) const POLL: Duration = Duration::from_millis(20);
