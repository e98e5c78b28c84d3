//! The least that a durable service could ask of Postgres: one commit for a text, and one for its
//! answer. Targets are fractions of this, so that they mean the same on any machine.

use std::time::Duration;

use anyhow::{Context, Result};
use sqlx::ConnectOptions;
use tokio::process::Command;

use crate::rig::Rig;

const TABLE: &str =
    "create table texts (id bigint generated always as identity primary key, body text)";
const SCRIPT: &str = "insert into texts (body) values ('a text');
insert into texts (body) values ('its answer');";

pub async fn texts_per_second(rig: &Rig, clients: usize, time: Duration) -> Result<f64> {
    let database = rig.database("baseline").await?;
    database.run(TABLE).await?;
    let script = rig.file("baseline.sql");
    std::fs::write(&script, SCRIPT)?;
    let options = &database.options;
    let output = Command::new("pgbench")
        .args(["--no-vacuum", "--protocol=prepared", "--jobs=1"])
        .args([format!("--client={clients}"), format!("--time={}", time.as_secs())])
        .arg("--host")
        .arg(options.get_socket().context("Postgres has no socket")?)
        .args(["--username", options.get_username(), "--file"])
        .arg(script)
        .arg(options.to_url_lossy().path().trim_start_matches('/'))
        .output()
        .await
        .context("cannot run pgbench")?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let rate = printed.lines().find_map(|line| line.strip_prefix("tps = ")?.split(' ').next());
    let failed = || format!("pgbench failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(rate.with_context(failed)?.parse()?)
}
