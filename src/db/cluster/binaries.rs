//! Finds an installation of Postgres. An existing cluster gets its own major version or none.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use tokio::process::Command;

use super::account::Account;
use crate::base::config::unusable;

pub const OLDEST_MAJOR: u32 = 15;

/// Where packages keep versions side by side: a directory, and how each one's name starts in it.
const SHELVES: [(&str, &str); 6] = [
    ("/usr/lib/postgresql", ""),
    ("/usr", "pgsql-"),
    ("/usr/lib64/pgsql", "postgresql-"),
    ("/opt/homebrew/opt", "postgresql"),
    ("/usr/local/opt", "postgresql"),
    ("/Applications/Postgres.app/Contents/Versions", ""),
];

pub struct Binaries {
    directory: PathBuf,
    pub major: u32,
}

impl Binaries {
    /// Those of the version that made `cluster`, or the newest if it does not exist yet.
    pub async fn for_cluster(cluster: &Path, account: Account) -> Result<Self> {
        let mut installed = installed(account).await;
        let version_file = cluster.join("PG_VERSION");
        let unreadable = |error: io::Error| unusable(&version_file, &error);
        if !version_file.try_exists().map_err(unreadable)? {
            let newest = installed.pop().filter(|newest| newest.major >= OLDEST_MAJOR);
            return newest.with_context(|| {
                format!(
                    "Postgres {OLDEST_MAJOR} or newer is not installed; install its server \
                     (on Debian, `apt install postgresql`), or set DATABASE_URL"
                )
            });
        }
        let version = fs::read_to_string(&version_file).map_err(unreadable)?;
        let version = version.trim();
        let majors: Vec<_> = installed.iter().map(|found| found.major.to_string()).collect();
        installed.into_iter().find(|found| version.parse() == Ok(found.major)).with_context(|| {
            format!(
                "{} was made by Postgres {version}, which is not installed (found: {}). It has \
                 been left untouched. Install Postgres {version}; to change version after that, \
                 run `textaide backup` and restore into a new DATA_DIR",
                cluster.display(),
                if majors.is_empty() { "none".into() } else { majors.join(", ") },
            )
        })
    }

    pub fn program(&self, name: &str) -> PathBuf {
        self.directory.join(name)
    }

    /// Asks as `account`, which leaves out an installation that the account cannot reach.
    async fn probe(directory: &Path, account: Account) -> Option<Self> {
        let server = directory.join("postgres").canonicalize().ok()?;
        let directory = server.parent().filter(|bin| bin.join("initdb").is_file())?.to_owned();
        let output = account.command(&server).arg("--version").output().await.ok()?;
        // "postgres (PostgreSQL) 15.18 (Debian 15.18-0+deb12u1)"
        let major = String::from_utf8_lossy(&output.stdout)
            .split(|c: char| !c.is_ascii_digit())
            .find_map(|digits| digits.parse().ok())?;
        Some(Self { directory, major })
    }
}

/// One of each major version, oldest first.
async fn installed(account: Account) -> Vec<Binaries> {
    let mut directories: Vec<_> =
        env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    if let Ok(output) = Command::new("pg_config").arg("--bindir").output().await {
        directories.push(String::from_utf8_lossy(&output.stdout).trim().into());
    }
    for (shelf, prefix) in SHELVES {
        let versions = fs::read_dir(shelf).into_iter().flatten().flatten();
        let ours = versions.filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix));
        directories.extend(ours.map(|entry| entry.path().join("bin")));
    }
    let mut installed = Vec::new();
    for directory in directories.iter().filter(|directory| directory.is_absolute()) {
        installed.extend(Binaries::probe(directory, account).await);
    }
    installed.sort_by_key(|found| found.major);
    installed.dedup_by_key(|found| found.major);
    installed
}
