//! Runs a Postgres program so that it stops when this process does, even on `kill -9`.

use std::{
    fs::{File, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::Path,
    process::{ExitStatus, Stdio},
};

use anyhow::{Context, Result};
use tokio::process::{Child, ChildStdin};

use super::{account::Account, directory::Directory};
use crate::base::config::unusable;

/// Standard input is a pipe that only this process writes to, so it ends when this process does.
/// Standard output carries a handle on the cluster's directory, which moves to descriptor 3.
const WATCHDOG: &str = r#"
exec 3>&1 1>&2 4<&0
"$@" 4<&- & program=$!
{ read -r _ <&4; kill -INT $program; } 3>&- & watcher=$!
wait $program; status=$?
kill $watcher 2>/dev/null
exit $status
"#;

pub struct Launched {
    shell: Child,
    lifeline: Option<ChildStdin>,
}

impl Launched {
    /// Runs `program` on the cluster at `path`. Each of its processes inherits `handle`, which is
    /// open on that path, and so keeps alive any lock on it.
    pub fn new(
        directory: &Directory,
        program: &str,
        arguments: &[&str],
        path: &Path,
        handle: File,
    ) -> Result<Self> {
        let prepare = || {
            handle.set_permissions(Permissions::from_mode(0o700))?;
            directory.account.take(path)?;
            File::create(directory.log())
        };
        let log = prepare().map_err(|error| unusable(path, &error))?;
        // The account may lack access to a parent such as /root. The handle bypasses parents.
        let reachable = match directory.account {
            Account::Borrowed { .. } if cfg!(target_os = "linux") => Path::new("/proc/self/fd/3"),
            _ => path,
        };
        let mut shell = directory
            .account
            .command(Path::new("/bin/sh"))
            .args(["-c", WATCHDOG, "textaide-watchdog"])
            .arg(directory.binaries.program(program))
            .arg("-D")
            .arg(reachable)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(handle)
            .stderr(log)
            // Ctrl-C must not reach Postgres before the service has finished with it.
            .process_group(0)
            .spawn()
            .with_context(|| format!("cannot run {program}"))?;
        Ok(Self { lifeline: shell.stdin.take(), shell })
    }

    pub fn has_exited(&mut self) -> io::Result<bool> {
        Ok(self.shell.try_wait()?.is_some())
    }

    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.shell.wait().await
    }

    /// Asks for Postgres's fast shutdown, as dropping does.
    pub fn interrupt(&mut self) {
        self.lifeline = None;
    }
}
