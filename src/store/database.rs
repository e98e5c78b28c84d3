//! Opens the database and brings its schema up to date. Any number of copies may do so at once.

use std::time::Duration;

use anyhow::{Context, bail};
use sqlx::{
    ConnectOptions, Connection, PgPool,
    migrate::MigrateError,
    postgres::{PgConnectOptions, PgPoolOptions},
};

const CONNECTIONS: u32 = 16;

pub async fn open(options: PgConnectOptions) -> anyhow::Result<PgPool> {
    // A frozen copy must not keep its row locks, or its jobs could never be taken over.
    let options = options
        .options([("idle_in_transaction_session_timeout", "10s")])
        .disable_statement_logging();
    // Unlike the pool, a single connection reports why it failed.
    let mut conn = options.connect().await.context("cannot connect to Postgres")?;
    let pool = PgPoolOptions::new()
        .max_connections(CONNECTIONS)
        .acquire_timeout(Duration::from_secs(10))
        .idle_timeout(Duration::from_secs(60))
        .connect_lazy_with(options);

    pgmq::install::install_sql_from_embedded(&pool).await.context("cannot install the queue")?;
    match sqlx::migrate!().run(&mut conn).await {
        Err(MigrateError::VersionMissing(version)) => bail!(
            "the database was written by a newer Textaide (it has migration {version}) and was \
             left untouched: upgrade this binary"
        ),
        migrated => migrated.context("cannot migrate the database")?,
    }
    conn.close().await?;
    Ok(pool)
}

pub async fn ping(pool: &PgPool) -> sqlx::Result<()> {
    pool.acquire().await?.ping().await
}
