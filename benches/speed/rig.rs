//! One Postgres for the whole run, and a fresh database and service for each scenario.

use std::{
    fs::File,
    net::TcpListener,
    path::PathBuf,
    process::{Child, Command},
    time::{Duration, Instant},
};

use anyhow::{Result, bail, ensure};
use sqlx::{
    AssertSqlSafe, ConnectOptions, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};
use tempfile::TempDir;
use textaide::db::cluster::Cluster;
use tokio::time::sleep;

use crate::{fakes::Fakes, phones};

pub const ADMIN_TOKEN: &str = "benchmark-admin-token-0123456789";

pub struct Rig {
    postgres: Cluster,
    directory: TempDir,
    pub fakes: Fakes,
    pub http: reqwest::Client,
}

/// `textaide serve`, as a process of its own.
pub struct Service {
    process: Child,
    pub url: String,
    /// From the start of the process to its first answer on `/ready`.
    pub startup: Duration,
}

pub struct Database {
    pub options: PgConnectOptions,
    pub pool: PgPool,
}

impl Rig {
    pub async fn start() -> Result<Self> {
        // Not in /tmp, which may be memory, where fsync would cost nothing.
        let directory = TempDir::new_in(env!("CARGO_TARGET_TMPDIR"))?;
        let postgres = Cluster::start(directory.path()).await?;
        let http = reqwest::Client::builder().no_proxy().build()?;
        Ok(Self { postgres, directory, fakes: Fakes::start().await?, http })
    }

    pub async fn stop(self) {
        self.postgres.stop().await;
    }

    pub fn postgres_pid(&self) -> Result<u32> {
        let file = Cluster::path(self.directory.path()).join("postmaster.pid");
        Ok(std::fs::read_to_string(file)?.lines().next().unwrap_or_default().parse()?)
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    /// An empty database. The first service on it creates the schema.
    pub async fn database(&self, name: &str) -> Result<Database> {
        let mut server = self.postgres.options().connect().await?;
        sqlx::raw_sql(AssertSqlSafe(format!("create database {name}")))
            .execute(&mut server)
            .await?;
        let options = self.postgres.options().database(name);
        let pool = PgPoolOptions::new().max_connections(1).connect_lazy_with(options.clone());
        Ok(Database { options, pool })
    }

    pub async fn serve(&self, database: &Database) -> Result<Service> {
        self.serve_with(database, &[]).await
    }

    /// With `settings` in place of the usual ones.
    pub async fn serve_with(
        &self,
        database: &Database,
        settings: &[(&str, &str)],
    ) -> Result<Service> {
        let address = TcpListener::bind("127.0.0.1:0")?.local_addr()?;
        let log = self.file("service.log");
        let started = Instant::now();
        // Another build can be named, to compare two on the same machine.
        let binary =
            std::env::var_os("BENCH_BINARY").unwrap_or(env!("CARGO_BIN_EXE_textaide").into());
        let process = Command::new(binary)
            .arg("serve")
            .current_dir(self.directory.path())
            .env_clear()
            .env("DATABASE_URL", database.options.to_url_lossy().as_str())
            .env("BIND", address.to_string())
            .envs(["ANTHROPIC_BASE_URL", "TWILIO_BASE_URL"].map(|name| (name, &self.fakes.url)))
            .envs([
                ("ADMIN_TOKEN", ADMIN_TOKEN),
                ("ANTHROPIC_API_KEY", "benchmark"),
                ("TWILIO_ACCOUNT_SID", phones::ACCOUNT),
                ("TWILIO_AUTH_TOKEN", phones::AUTH_TOKEN),
                ("TWILIO_PHONE_NUMBER", phones::OUR_NUMBER),
                ("ALLOWED_SENDERS", "*"),
                ("DEFAULT_TIMEZONE", "America/New_York"),
                // Limits are still checked, but are never reached.
                ("RATE_LIMIT_PER_MINUTE", "100000"),
                ("REPEAT_LIMIT", "100000"),
                ("DAILY_BUDGET_USD", "1000"),
                ("TOTAL_DAILY_BUDGET_USD", "100000"),
            ])
            .envs(settings.iter().copied())
            .stderr(File::create(&log)?)
            .spawn()?;
        let mut service =
            Service { process, url: format!("http://{address}"), startup: Duration::ZERO };
        loop {
            let ready = self.http.get(format!("{}/ready", service.url)).send().await;
            if ready.is_ok_and(|response| response.status().is_success()) {
                service.startup = started.elapsed();
                return Ok(service);
            }
            if service.process.try_wait()?.is_some() || started.elapsed().as_secs() > 60 {
                bail!("the service did not start: {}", std::fs::read_to_string(log)?);
            }
            sleep(Duration::from_millis(2)).await;
        }
    }
}

impl Database {
    pub async fn run(&self, sql: &str) -> Result<()> {
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn count(&self, sql: &str) -> Result<i64> {
        Ok(sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(&self.pool).await?)
    }

    /// Does now what Postgres would soon do after a bulk load, in the middle of a measurement.
    pub async fn settle(&self) -> Result<()> {
        self.drained().await?;
        // As Twilio's status callbacks would. The stand-in makes none, and keeps no log to review.
        self.run("update outbox set review_at = null where review_at is not null").await?;
        self.run("vacuum analyze").await?;
        self.run("checkpoint").await
    }

    /// Waits until the queue is empty.
    pub async fn emptied(&self) -> Result<()> {
        let started = Instant::now();
        while self.count("select count(*) from pgmq.q_jobs").await? > 0 {
            ensure!(started.elapsed().as_secs() < 300, "the queue does not drain");
            sleep(Duration::from_millis(50)).await;
        }
        Ok(())
    }

    /// As [`Self::emptied`], and makes sure that no run took a short cut by failing.
    pub async fn drained(&self) -> Result<()> {
        self.emptied().await?;
        let failed = self.count("select count(*) from runs where state <> 'done'").await?;
        ensure!(failed == 0, "{failed} runs did not end well");
        Ok(())
    }
}

impl Service {
    pub fn pid(&self) -> u32 {
        self.process.id()
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}
