//! The real service on a real database, with fakes of Twilio, the model and the web around it.
//!
//! Unless a test says otherwise it is Monday 8 March 2027, 10:00 in New York, and the clock stands
//! still until the test moves it.

use std::{collections::BTreeMap, sync::Mutex};

use chrono::{DateTime, TimeDelta, Utc};
use sqlx::{AssertSqlSafe, PgPool, PgTransaction};
use tempfile::TempDir;
use textaide::{
    app::Service,
    base::{Clock, config::Config},
    engine::services,
};

use super::{
    Database, Phone, Process,
    model::{FakeModel, Gate, Wire},
    twilio::FakeTwilio,
    until,
    web::FakeWeb,
};

pub const ANN: &str = "+12125550101";
pub const BOB: &str = "+12125550102";
pub const ADMIN_TOKEN: &str = "test-admin-token-0123456789";
/// Settings that leave the service with no model.
pub const NO_MODEL: [(&str, &str); 2] = [("ANTHROPIC_API_KEY", ""), ("ANTHROPIC_BASE_URL", "")];

/// For a test of a race, which the usual small pool would mostly put in order.
pub const FULL_POOL: (&str, &str) = ("DATABASE_CONNECTIONS", "10");

pub struct World {
    service: Option<Service>,
    pub twilio: FakeTwilio,
    pub model: FakeModel,
    pub web: FakeWeb,
    pub clock: Clock,
    pub http: reqwest::Client,
    /// Takes effect at the next start. An empty value is an unset one.
    pub settings: BTreeMap<String, String>,
    /// Each TwiML reply: to whom, how many texts had gone by REST before it, and its words.
    pub(super) replies: Mutex<Vec<(String, usize, String)>>,
    pub database: Database,
    pub directory: TempDir,
}

/// Reads an RFC 3339 time.
pub fn at(time: &str) -> DateTime<Utc> {
    time.parse().unwrap()
}

impl World {
    pub async fn start() -> Self {
        Self::with(&[]).await
    }

    pub async fn with(settings: &[(&str, &str)]) -> Self {
        let mut world = Self::unstarted(settings).await;
        world.set_time(at("2027-03-08T15:00:00Z"));
        world.restart().await;
        world
    }

    /// With no service yet, and on the system's clock, which is the one that a [`Process`] has.
    pub async fn unstarted(settings: &[(&str, &str)]) -> Self {
        let (twilio, model) = (FakeTwilio::start().await, FakeModel::start().await);
        let (database, directory) = (Database::migrated().await, TempDir::new().unwrap());
        let web = FakeWeb::start().await;
        let weather = web.url("");
        let usual = [
            ("WEATHER_BASE_URL", weather.as_str()),
            ("DATABASE_URL", database.url.as_str()),
            ("DATA_DIR", directory.path().to_str().unwrap()),
            ("BIND", "127.0.0.1:0"),
            ("EMBEDDING_MODEL", "off"),
            ("ADMIN_TOKEN", ADMIN_TOKEN),
            ("ALLOWED_SENDERS", "*"),
            ("DEFAULT_TIMEZONE", "America/New_York"),
            ("DEFAULT_LANGUAGE", "en-001"),
            ("RATE_LIMIT_PER_MINUTE", "100000"),
            ("REPEAT_LIMIT", "100000"),
            ("DAILY_BUDGET_USD", "1000"),
            // So that a busy machine does not change what a test sees.
            ("CLASSIFIER_DEADLINE_SECONDS", "60"),
            ("PROGRESS_NOTE_SECONDS", "3600"),
        ];
        let owned = |&(name, value): &(&str, &str)| (name.to_owned(), value.to_owned());
        let fakes = twilio.settings().into_iter().chain(model.settings(Wire::Anthropic));
        let settings = (usual.iter().map(owned))
            .chain(fakes.map(|(name, value)| (name.to_owned(), value)))
            .chain(settings.iter().map(owned))
            .collect();
        let (clock, replies) = Default::default();
        let http = reqwest::Client::builder().no_proxy().build().unwrap();
        // Most tests are not about the welcome, so their people count as having had it.
        let regulars = sqlx::query("alter table people alter welcomed set default true");
        regulars.execute(&database.pool).await.unwrap();
        Self {
            service: None,
            twilio,
            model,
            web,
            clock,
            http,
            settings,
            replies,
            database,
            directory,
        }
    }

    /// From now on a new person's first answer carries the welcome, as it does outside tests.
    pub async fn welcome_newcomers(&self) {
        let newcomers = sqlx::query("alter table people alter welcomed set default false");
        newcomers.execute(self.pool()).await.unwrap();
    }

    pub async fn stop(&mut self) {
        if let Some(service) = self.service.take() {
            Box::pin(service.stop()).await;
        }
    }

    /// Starts the service, stopping it first if it runs. It gets a new port.
    pub async fn restart(&mut self) {
        self.stop().await;
        // Most of what Postgres spends on a test goes to warming up new connections.
        let mut settings = self.settings.clone();
        settings.entry("DATABASE_CONNECTIONS".into()).or_insert("3".into());
        let mut config = Config::from_pairs(settings).unwrap();
        config.executable = env!("CARGO_BIN_EXE_textaide").into();
        self.service = Some(Box::pin(Service::start(config, self.clock.clone())).await.unwrap());
    }

    pub fn services(&self) -> &services::Services {
        self.service.as_ref().expect("a started service").services()
    }

    /// Starts a copy of the service as a process of its own.
    pub async fn spawn(&self) -> Process {
        self.spawn_from(env!("CARGO_BIN_EXE_textaide").as_ref()).await
    }

    pub async fn spawn_from(&self, binary: &std::path::Path) -> Process {
        Process::serve(self, binary).await
    }

    /// Where `path`, which starts with a slash, is served.
    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.service.as_ref().expect("a started service").address())
    }

    pub fn phone(&self, address: &str) -> Phone<'_> {
        Phone::new(self, address)
    }

    pub fn ann(&self) -> Phone<'_> {
        self.phone(ANN)
    }

    pub fn pool(&self) -> &PgPool {
        &self.database.pool
    }

    /// The number that a query gives, such as `select count(*) from runs`.
    pub async fn count(&self, sql: &str) -> i64 {
        sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(self.pool()).await.unwrap()
    }

    /// The one text column that a query gives.
    pub async fn column(&self, sql: &str) -> Vec<String> {
        sqlx::query_scalar(AssertSqlSafe(sql)).fetch_all(self.pool()).await.unwrap()
    }

    /// Waits for the model to reach `gate`, runs `lock` and opens the gate. Returns the lock's holder.
    pub async fn lock_before_opening(
        &self,
        gate: &Gate,
        lock: &'static str,
    ) -> PgTransaction<'static> {
        gate.reached_by(1).await;
        let mut blocker = self.pool().begin().await.unwrap();
        sqlx::query(lock).execute(&mut *blocker).await.unwrap();
        gate.open();
        blocker
    }

    pub fn set_time(&self, now: DateTime<Utc>) {
        self.clock.set(now);
        self.twilio.set_time(now);
    }

    /// Moves the clock on, and waits for whatever that makes due.
    pub async fn advance(&self, by: TimeDelta) {
        self.set_time(self.clock.now() + by);
        self.settle().await;
    }

    /// Ends the wait of every job that the rate limit or a retry holds back, as real time would.
    pub async fn skip_waits(&self) {
        let skip = "update pgmq.q_jobs set vt = now()
            where vt > now() + interval '10 seconds'";
        sqlx::query(skip).execute(self.pool()).await.unwrap();
    }

    /// Waits until no reminder is due and no job is left.
    pub async fn settle(&self) {
        let is_idle = "select not exists(select from pgmq.q_jobs)
            and not exists(select from people where home_at <= $1)
            and not exists(select from reminders where state = 'live' and next_at <= $1)";
        until("the service is idle", async || {
            sqlx::query_scalar(is_idle).bind(self.clock.now()).fetch_one(self.pool()).await.unwrap()
        })
        .await;
    }
}
