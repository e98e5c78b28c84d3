//! The cluster's paths in `DATA_DIR`, including its socket.

use std::{
    fs::{self, File},
    os::fd::AsRawFd,
    path::{self, Path, PathBuf},
};

use anyhow::{Error, Result, anyhow, ensure};
use sqlx::{
    Connection, PgConnection,
    postgres::{PgConnectOptions, PgSslMode},
};

use super::{account::Account, binaries::Binaries, space};
use crate::base::config::{create_data_dir, disk_full, unusable};

pub const CLUSTER: &str = "postgres";
pub(super) const ROLE: &str = "textaide";
pub(super) const DATABASE: &str = "postgres";
/// Only names the socket: nothing listens on TCP.
pub(super) const PORT: u16 = 5432;
/// The system allows a socket's path about a hundred bytes, file name included.
const LONGEST_SOCKET_DIR: usize = 85;

pub struct Directory {
    pub data_dir: PathBuf,
    pub cluster: PathBuf,
    pub account: Account,
    pub binaries: Binaries,
    /// `cluster`, or a short alias of it through `_handle`.
    pub socket_dir: PathBuf,
    _handle: File,
}

impl Directory {
    /// Writes nothing unless the right binaries are installed.
    pub async fn open(data_dir: &Path) -> Result<Self> {
        let data_dir = path::absolute(data_dir)?;
        let cluster = data_dir.join(CLUSTER);
        let account = Account::choose([&cluster, &data_dir])?;
        let binaries = Binaries::for_cluster(&cluster, account).await?;
        create_data_dir(&data_dir)?;
        let handle = File::open(&data_dir).map_err(|error| unusable(&data_dir, &error))?;
        // libpq reads a comma as the end of one host and the start of the next.
        let usable = |path: &str| path.len() <= LONGEST_SOCKET_DIR && !path.contains(',');
        let socket_dir = if cluster.to_str().is_some_and(usable) {
            cluster.clone()
        } else {
            let alias = format!("/proc/{}/fd/{}", std::process::id(), handle.as_raw_fd());
            ensure!(Path::new(&alias).is_dir(), "DATA_DIR is too long to hold a Unix socket");
            Path::new(&alias).join(CLUSTER)
        };
        Ok(Self { data_dir, cluster, account, binaries, socket_dir, _handle: handle })
    }

    pub fn options(&self) -> PgConnectOptions {
        PgConnectOptions::new_without_pgpass()
            .socket(&self.socket_dir)
            .port(PORT)
            .ssl_mode(PgSslMode::Disable)
            .username(ROLE)
            .database(DATABASE)
    }

    pub fn socket(&self) -> PathBuf {
        self.socket_dir.join(format!(".s.PGSQL.{PORT}"))
    }

    pub async fn accepts_connections(&self) -> bool {
        match PgConnection::connect_with(&self.options()).await {
            Ok(connection) => connection.close().await.is_ok(),
            Err(_) => false,
        }
    }

    pub fn log(&self) -> PathBuf {
        self.data_dir.join("postgres.log")
    }

    /// Why Postgres failed at something. A full disk may have kept the reason out of its log.
    pub fn failure(&self, what: &str) -> Error {
        let log = fs::read(self.log()).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let is_full = log.contains("No space left on device")
            || log.contains("quota exceeded")
            || space::ensure_room(&self.data_dir, space::TO_RUN).is_err();
        if is_full { disk_full(&self.data_dir) } else { anyhow!("{what}: {}", self.log_tail()) }
    }

    /// The end of Postgres's log, to explain a failure.
    pub fn log_tail(&self) -> String {
        let log = fs::read(self.log()).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let mut lines: Vec<_> = log.lines().rev().take(4).collect();
        lines.reverse();
        format!("{} (see {})", lines.join("; "), self.log().display())
    }
}
