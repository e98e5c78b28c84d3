//! A database of its own for each test, on the real Postgres at `TEST_DATABASE_URL`.

use std::{
    process::{Command, Stdio},
    sync::LazyLock,
};

use sha2::{Digest, Sha256};
use sqlx::{AssertSqlSafe, Connection, PgConnection, PgPool, postgres::PgPoolOptions};
use textaide::db;
use tokio::{
    runtime::{Builder, Runtime},
    sync::OnceCell,
    task::JoinHandle,
};
use url::Url;

pub struct Database {
    name: String,
    pub url: String,
    pub pool: PgPool,
}

impl Database {
    /// With the schema in place, copied from a template since that is quicker than migrating.
    pub async fn migrated() -> Self {
        static TEMPLATE: OnceCell<String> = OnceCell::const_new();
        Self::copy_of(TEMPLATE.get_or_init(template).await).await
    }

    pub async fn empty() -> Self {
        Self::copy_of("template0").await
    }

    /// Another database, loaded from a `pg_dump` of this one as it is now.
    pub async fn loaded_from_dump(&self) -> Self {
        let (loaded, dump) = (Self::empty().await, tempfile::NamedTempFile::new().unwrap());
        for (program, url) in [(&["pg_dump"][..], &self.url), (&["psql", "-X"][..], &loaded.url)] {
            let mut command = Command::new(program[0]);
            command.args(&program[1..]).arg(url).arg("--file").arg(dump.path());
            assert!(command.stdout(Stdio::null()).status().unwrap().success());
        }
        loaded
    }

    async fn copy_of(template: &str) -> Self {
        let name = format!("test_{}", uuid::Uuid::new_v4().simple());
        let copy = format!("create database {name} template {template} strategy file_copy");
        on_server(copy).await.unwrap();
        let url = url_of(&name);
        let pool = PgPoolOptions::new().max_connections(2).connect_lazy(&url).unwrap();
        Self { name, url, pool }
    }

    /// Cuts every connection and refuses new ones, or admits them again.
    pub async fn set_reachable(&self, reachable: bool) {
        let (name, mut server) = (&self.name, server().await);
        run(&mut server, format!("alter database {name} allow_connections {reachable}")).await;
        let cut = format!(
            "select pg_terminate_backend(pid, 5000) from pg_stat_activity
             where datname = '{name}' and not {reachable}"
        );
        run(&mut server, cut).await;
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        // Not waited for. That would freeze the test's runtime, and if one of its connections is
        // still signing in, Postgres holds up every test's `drop database` for a minute.
        drop(on_server(format!("drop database {} with (force)", self.name)));
    }
}

/// Runs `sql` on connections that all tests share, which therefore need a runtime of their own.
fn on_server(sql: String) -> JoinHandle<()> {
    static SHARED: LazyLock<(Runtime, PgPool)> = LazyLock::new(|| {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let _within = runtime.enter();
        let pool = PgPoolOptions::new().max_connections(32).connect_lazy(&server_url()).unwrap();
        (runtime, pool)
    });
    let (runtime, pool) = &*SHARED;
    runtime.spawn(async move { run(&mut pool.acquire().await.unwrap(), sql).await })
}

async fn template() -> String {
    let checksums =
        sqlx::migrate!().iter().fold(Sha256::new(), |all, it| all.chain_update(&it.checksum));
    let name = format!("template_{}", hex::encode(&checksums.finalize()[..8]));
    let mut server = server().await;
    run(&mut server, "select pg_advisory_lock(1)".into()).await;
    let existing = sqlx::query("select from pg_database where datname = $1").bind(&name);
    if existing.fetch_optional(&mut server).await.unwrap().is_none() {
        run(&mut server, "drop database if exists template_draft with (force)".into()).await;
        run(&mut server, "create database template_draft".into()).await;
        let options = url_of("template_draft").parse().unwrap();
        db::open(options, 1).await.unwrap().close().await;
        run(&mut server, format!("alter database template_draft rename to {name}")).await;
    }
    name
}

fn server_url() -> String {
    std::env::var("TEST_DATABASE_URL").expect("TEST_DATABASE_URL is not set: use scripts/test")
}

fn url_of(database: &str) -> String {
    let mut url = Url::parse(&server_url()).unwrap();
    url.set_path(database);
    url.into()
}

async fn server() -> PgConnection {
    PgConnection::connect(&server_url()).await.unwrap()
}

async fn run(server: &mut PgConnection, sql: String) {
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(server).await.unwrap();
}
