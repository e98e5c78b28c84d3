//! Opens the database and brings its schema up to date. Any number of copies may do so at once.

use std::time::Duration;

use anyhow::{Context, bail, ensure};
use sqlx::{
    ConnectOptions, Connection, PgPool,
    migrate::{Migrate, Migrator},
    postgres::{PgConnectOptions, PgPoolOptions},
};

use super::{Conn, cluster::OLDEST_MAJOR};

/// A connection that answered this recently is used without a test, which saves a round trip.
const SURELY_ALIVE: Duration = Duration::from_millis(100);
/// How often a connection is used, on average, before its statements are planned again.
const USES_OF_A_PLAN: u32 = 100;
const CONNECT_LIMIT: Duration = Duration::from_secs(10);

static MIGRATOR: Migrator = sqlx::migrate!();

/// `connections` limits the pool, which is for queries that are not batched.
pub async fn open(options: PgConnectOptions, connections: u32) -> anyhow::Result<PgPool> {
    // A frozen copy must not keep its row locks, or its jobs could never be taken over.
    let options = options
        .options([("idle_in_transaction_session_timeout", "10s")])
        // Every statement is short, so compiling one could only make it slower.
        .options([("jit", "off")])
        // The rows in use are in memory. The default assumes a spinning disk, and shuns indexes.
        .options([("random_page_cost", "1.1")])
        .disable_statement_logging();
    // Unlike the pool, a single connection reports why it failed.
    let mut conn = connect(&options).await?;
    check_usable(&mut conn).await?;
    let pool = PgPoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(Duration::from_secs(10))
        .test_before_acquire(false)
        .before_acquire(|conn, it| {
            Box::pin(async move { Ok(ready(conn, it.idle_for).await.is_ok()) })
        })
        .idle_timeout(Duration::from_secs(60))
        .connect_lazy_with(options);

    pgmq::install::install_sql_from_embedded(&pool).await.context("cannot install the queue")?;
    MIGRATOR.run(&mut conn).await.context("cannot migrate the database")?;
    conn.close().await?;
    Ok(pool)
}

pub async fn connect(options: &PgConnectOptions) -> anyhow::Result<Conn> {
    let Ok(connected) = tokio::time::timeout(CONNECT_LIMIT, options.connect()).await else {
        bail!(
            "Postgres did not answer in time; check the host and port in DATABASE_URL, and any \
             firewall between"
        );
    };
    connected.context("cannot connect to Postgres")
}

/// Readies a connection that is taken from its pool.
async fn ready(conn: &mut Conn, idle_for: Duration) -> sqlx::Result<()> {
    // A plan that was made for an empty table reads all of it, and Postgres keeps that plan until
    // it next analyses the table. Under load, that is thousands of rows too late.
    if rand::random_ratio(1, USES_OF_A_PLAN) {
        sqlx::raw_sql("discard plans").execute(conn).await?;
    } else if idle_for >= SURELY_ALIVE {
        conn.ping().await?;
    }
    Ok(())
}

/// A pool of one connection with the settings of `pool`, for work that must never wait for `pool`.
pub fn own_connection(pool: &PgPool) -> PgPool {
    // Batches of all sizes share one plan, which saves planning each of them.
    let options = PgConnectOptions::clone(&pool.connect_options())
        .options([("plan_cache_mode", "force_generic_plan")]);
    pool.options().clone().max_connections(1).connect_lazy_with(options)
}

/// Refuses a server that is too old, and a schema that is too new. It writes nothing.
pub async fn check_usable(conn: &mut Conn) -> anyhow::Result<()> {
    let major = conn.server_version_num().map_or(OLDEST_MAJOR, |version| version / 10_000);
    ensure!(
        major >= OLDEST_MAJOR,
        "this is Postgres {major}, and Textaide needs {OLDEST_MAJOR} or newer; upgrade that \
         server, or point DATABASE_URL at another"
    );
    let migrated =
        sqlx::query_scalar!(r#"select to_regclass('_sqlx_migrations') is not null as "it!""#);
    if !migrated.fetch_one(&mut *conn).await? {
        return Ok(());
    }
    let applied = conn.list_applied_migrations("_sqlx_migrations").await?;
    if let Some(unknown) = applied.iter().find(|applied| !MIGRATOR.version_exists(applied.version))
    {
        bail!(
            "the database was written by a newer Textaide (it has migration {}) and was left \
             untouched: upgrade this binary",
            unknown.version
        );
    }
    Ok(())
}

pub async fn ping(pool: &PgPool) -> sqlx::Result<()> {
    pool.acquire().await?.ping().await
}
