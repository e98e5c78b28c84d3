//! Logical dumps, which are consistent while the service runs and load into a later major version.

use std::{fs::File, process::Stdio};

use anyhow::{Context, Result, ensure};
use tokio::process::Command;

use super::{
    Cluster,
    directory::{DATABASE, PORT, ROLE},
};

impl Cluster {
    pub async fn dump(&self, into: File) -> Result<()> {
        let mut command = self.client("pg_dump");
        run(command.args(["--format=custom", "--compress=0"]).stdout(into)).await
    }

    /// Loads all of a dump into an empty cluster, or none of it.
    pub async fn load(&self, dump: File) -> Result<()> {
        let mut command = self.client("pg_restore");
        run(command.args(["--single-transaction", "--no-owner"]).stdin(dump)).await
    }

    fn client(&self, program: &str) -> Command {
        let mut command = Command::new(self.directory.binaries.program(program));
        command.env_clear().kill_on_drop(true).arg("--host").arg(&self.directory.socket_dir);
        command.args(["--port", &PORT.to_string(), "--username", ROLE, "--dbname", DATABASE]);
        command
    }
}

async fn run(command: &mut Command) -> Result<()> {
    let program = command.as_std().get_program().to_owned();
    let child = command.stderr(Stdio::piped()).spawn();
    let output = child
        .with_context(|| format!("cannot run {}", program.display()))?
        .wait_with_output()
        .await?;
    // The lines after the first may quote a row.
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "{}",
        complaint.lines().next().unwrap_or("it was interrupted")
    );
    Ok(())
}
