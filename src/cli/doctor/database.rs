//! Whether the database can be reached and used. None is created or migrated.

use std::time::Duration;

use anyhow::{Context, Result};
use secrecy::ExposeSecret;
use sqlx::{Connection, PgConnection, postgres::PgConnectOptions};
use tokio::time::timeout;

use super::finding::{Finding, Subject};
use crate::{
    config::Config,
    store::{self, cluster::Cluster},
};

const DATABASE: Subject = Subject("database");
const PATIENCE: Duration = Duration::from_secs(15);

pub async fn check(config: &Config) -> Vec<Finding> {
    let (outcome, fix) = match &config.database_url {
        Some(url) => (external(url.expose_secret()).await, "Check DATABASE_URL and that server."),
        None => {
            (private(config).await, "Check DATA_DIR and Postgres's binaries, or set DATABASE_URL.")
        }
    };
    vec![outcome.map_or_else(|error| DATABASE.failed(error, fix), |state| DATABASE.passed(state))]
}

async fn external(url: &str) -> Result<String> {
    inspect(&url.parse()?).await?;
    Ok("the server at DATABASE_URL is ready".into())
}

async fn private(config: &Config) -> Result<String> {
    let (version, path) =
        (Cluster::version(&config.data_dir).await?, Cluster::path(&config.data_dir));
    if !path.exists() {
        return Ok(format!("Postgres {version} will create {} at the first start", path.display()));
    }
    let cluster = Cluster::start(&config.data_dir).await?;
    let inspected = inspect(&cluster.options()).await;
    cluster.stop().await;
    inspected.map(|()| format!("the private Postgres {version} in {} works", path.display()))
}

async fn inspect(options: &PgConnectOptions) -> Result<()> {
    let connecting = timeout(PATIENCE, PgConnection::connect_with(options));
    store::check_usable(&mut connecting.await.context("Postgres did not answer")??).await
}
