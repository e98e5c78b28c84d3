//! Whether the database can be reached and used, and the key opens the accounts in it. Neither is
//! created, and nothing is migrated.

use anyhow::Result;
use secrecy::ExposeSecret;
use sqlx::{PgConnection, postgres::PgConnectOptions};

use super::finding::{Finding, Subject};
use crate::{
    base::config::{Config, Keys},
    connectors::{Vault, key_check},
    db::{self, cluster::Cluster},
};

const DATABASE: Subject = Subject("database");
const SECRET_KEY: Subject = Subject("secret key");

pub async fn check(config: &Config) -> Vec<Finding> {
    let (outcome, fix) = match &config.database_url {
        Some(url) => {
            (external(config, url.expose_secret()).await, "Check DATABASE_URL and that server.")
        }
        None => {
            (private(config).await, "Check DATA_DIR and Postgres's binaries, or set DATABASE_URL.")
        }
    };
    outcome.unwrap_or_else(|error| vec![DATABASE.failed(db::explained(error), fix)])
}

async fn external(config: &Config, url: &str) -> Result<Vec<Finding>> {
    inspect(config, &url.parse()?, "the server at DATABASE_URL is ready").await
}

async fn private(config: &Config) -> Result<Vec<Finding>> {
    let (version, path) =
        (Cluster::version(&config.data_dir).await?, Cluster::path(&config.data_dir));
    if !path.exists() {
        let state = format!("Postgres {version} will create {} at the first start", path.display());
        return Ok(vec![DATABASE.passed(state)]);
    }
    let cluster = Cluster::start(&config.data_dir).await?;
    let state = format!("the private Postgres {version} in {} works", path.display());
    let inspected = inspect(config, &cluster.options(), &state).await;
    cluster.stop().await;
    inspected
}

/// `state` is what to say of a database that works.
async fn inspect(config: &Config, options: &PgConnectOptions, state: &str) -> Result<Vec<Finding>> {
    let mut conn = db::connect(options).await?;
    db::check_usable(&mut conn).await?;
    let key = secret_key(config, &mut conn).await?;
    Ok([DATABASE.passed(state)].into_iter().chain(key).collect())
}

async fn secret_key(config: &Config, conn: &mut PgConnection) -> Result<Option<Finding>> {
    let vault = match Keys::existing_secret_key(config) {
        Ok(key) => key.as_ref().map(Vault::new),
        Err(error) => return Ok(Some(SECRET_KEY.failed(error, "Restore it from a backup."))),
    };
    let wrong = key_check::check(conn, config, vault.as_ref()).await?;
    Ok(wrong.map(|wrong| match wrong.opens_some() {
        true => SECRET_KEY.warning(&wrong, wrong.fix()),
        false => SECRET_KEY.failed(&wrong, wrong.fix()),
    }))
}
