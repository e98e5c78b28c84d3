//! Who runs Postgres. It refuses root, so root hands it to an unprivileged account.

use std::{
    fs, io,
    os::unix::fs::{MetadataExt, lchown},
    path::Path,
};

use anyhow::{Context, Result};
use nix::unistd::{Uid, User};
use tokio::process::Command;

#[derive(Debug, Clone, Copy)]
pub(super) enum Account {
    Own,
    Borrowed { uid: u32, gid: u32 },
}

impl Account {
    /// Prefers the owner of one of `paths`, so that a run as root does not lock that person out.
    pub fn choose(paths: [&Path; 2]) -> Result<Self> {
        if !Uid::effective().is_root() {
            return Ok(Self::Own);
        }
        let owners = paths
            .into_iter()
            .filter_map(|path| User::from_uid(path.metadata().ok()?.uid().into()).ok()?);
        let named =
            ["postgres", "nobody"].into_iter().filter_map(|name| User::from_name(name).ok()?);
        let user = owners.chain(named).find(|user| !user.uid.is_root()).context(
            "Postgres cannot run as root, and there is no postgres or nobody account; \
             run as an ordinary user, or set DATABASE_URL",
        )?;
        Ok(Self::Borrowed { uid: user.uid.as_raw(), gid: user.gid.as_raw() })
    }

    /// A command that runs as this account and sees none of Textaide's settings.
    pub fn command(self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("LC_ALL", "C").current_dir("/");
        if let Self::Borrowed { uid, gid } = self {
            command.uid(uid).gid(gid);
        }
        command
    }

    /// Makes this account the owner of a tree that root created.
    pub fn take(self, path: &Path) -> io::Result<()> {
        let Self::Borrowed { uid, gid } = self else { return Ok(()) };
        let metadata = path.symlink_metadata()?;
        if metadata.uid() == uid {
            return Ok(());
        }
        if metadata.is_dir() {
            for entry in fs::read_dir(path)? {
                self.take(&entry?.path())?;
            }
        }
        lchown(path, Some(uid), Some(gid))
    }
}
