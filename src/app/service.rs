//! Wires the service together, and takes it down in order.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::Context;
use axum::serve::ListenerExt;
use futures::future::BoxFuture;
use secrecy::ExposeSecret;
use tokio::{net::TcpListener, task::JoinSet, time::timeout};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use crate::{
    base::{
        Clock, Supervisor,
        config::{Config, Keys},
        telemetry,
    },
    channels::Channels,
    connectors::{Keyring, Vault, key_check, mcp::Servers},
    db::{
        self, Batches,
        cluster::Cluster,
        queue::{Lease, Queue, Task},
    },
    engine::{
        Job, Services, agent,
        budget::Budget,
        inbox::{self, catch_up, telegram},
        library::Library,
        outbox::Courier,
        people::{self, held},
        plan, retention, run,
    },
    features::{alerts, memory, overview, reminders},
    http,
    llm::{Models, Transcriber},
};

/// How long requests and jobs in hand get to finish. Unfinished jobs go back to the queue.
const GRACE: Duration = Duration::from_secs(5);

/// A loop that runs for as long as the service does.
type Duty = fn(Arc<Services>) -> BoxFuture<'static, ()>;

/// A running copy of Textaide.
pub struct Service {
    services: Arc<Services>,
    stop_listening: CancellationToken,
    server: AbortOnDropHandle<std::io::Result<()>>,
    /// The loops that start new work.
    duties: JoinSet<()>,
    heartbeat: AbortOnDropHandle<()>,
    cluster: Option<Cluster>,
    wrong_key: Option<key_check::WrongKey>,
}

impl Service {
    /// Opens the database, starting a private one if `config` names none, and begins to serve.
    pub async fn start(config: Config, clock: Clock) -> anyhow::Result<Self> {
        let listener = TcpListener::bind(config.bind)
            .await
            .with_context(|| format!("BIND: cannot listen on {}", config.bind))?;
        telemetry::start();
        let keys = Keys::load(&config)?;
        let library = Library::load(&config, agent::check_file)?;
        let mcp = Servers::configured(&config)?;
        let (options, cluster) = match &config.database_url {
            Some(url) => (url.expose_secret().parse().context("DATABASE_URL")?, None),
            None => Cluster::start(&config.data_dir).await.map(|it| (it.options(), Some(it)))?,
        };
        let pool = db::open(options).await?;
        Box::pin(memory::hide_after_upgrade(&mut *pool.acquire().await?, clock.now()))
            .await
            .context("cannot hide forgotten facts")?;
        let vault = Vault::new(&keys.secret_key);
        let wrong_key =
            key_check::check(&mut *pool.acquire().await?, &config, Some(&vault)).await?;
        if let Some(wrong) = &wrong_key {
            tracing::error!("{wrong}. {}", wrong.fix());
        }
        let batches = Batches::new(pool.clone());
        let client = reqwest::Client::builder().connect_timeout(Duration::from_secs(10)).build()?;
        let services = Arc::new(Services {
            address: listener.local_addr()?,
            keyring: Keyring::new(&config, &keys)?,
            queue: Queue::new(batches.clone()),
            duties: Supervisor::default(),
            courier: Courier::new(batches.clone(), clock.clone()),
            channels: Channels::new(&config, client.clone()),
            transcriber: Transcriber::new(&config.models, client.clone()),
            models: Models::new(&config.models, client).map(|it| it.within(config.run_deadline)),
            budget: Budget::open(batches.clone(), &config.budgets).await?,
            library,
            mcp,
            config,
            keys,
            clock,
            pool,
            batches,
        });
        held::review_everyone(&services.pool, &services.config).await?;
        let keep_leases: Duty =
            |services| Box::pin(async move { services.queue.keep_leases().await });
        let heartbeat = AbortOnDropHandle::new(tokio::spawn(supervised(
            services.clone(),
            "leases",
            keep_leases,
        )));
        let catching_up = Box::pin(catch_up::begin(&services));
        catching_up.await.context("cannot mark where catch-up begins")?;

        let stop_listening = CancellationToken::new();
        let router = http::router(services.clone());
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let server =
            axum::serve(listener, router.into_make_service_with_connect_info::<SocketAddr>())
                .with_graceful_shutdown(stop_listening.clone().cancelled_owned());
        Ok(Self {
            server: AbortOnDropHandle::new(tokio::spawn(server.into_future())),
            heartbeat,
            duties: duties(&services),
            stop_listening,
            services,
            cluster,
            wrong_key,
        })
    }

    /// What start-up found wrong with the key to people's accounts.
    pub(crate) fn wrong_key(&self) -> Option<&key_check::WrongKey> {
        self.wrong_key.as_ref()
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.services.address
    }

    pub(crate) fn services(&self) -> &Arc<Services> {
        &self.services
    }

    /// Stops taking work, lets what is in hand finish or hands it back, and closes the database.
    pub async fn stop(mut self) {
        self.stop_listening.cancel();
        self.duties.shutdown().await;
        let (_, ()) =
            tokio::join!(timeout(GRACE, &mut self.server), self.services.queue.drain(GRACE));
        drop((self.server, self.heartbeat));
        timeout(GRACE, self.services.mcp.shutdown()).await.ok();
        timeout(GRACE, self.services.batches.close()).await.ok();
        if let Some(cluster) = self.cluster {
            cluster.stop().await;
        }
    }
}

fn duties(services: &Arc<Services>) -> JoinSet<()> {
    let duties: [(&str, Duty); _] = [
        ("dispatch", |services| Box::pin(dispatch(services))),
        ("counting", |services| Box::pin(async move { overview::keep_counting(&services).await })),
        ("reminders", |services| Box::pin(async move { reminders::keep_firing(&services).await })),
        ("watches", |services| Box::pin(async move { alerts::keep_watching(&services).await })),
        ("retention", |services| Box::pin(async move { retention::keep_pruning(&services).await })),
        ("metrics", |_| Box::pin(telemetry::keep_tidy())),
        ("delivery review", |services| {
            Box::pin(async move { services.courier.keep_reviewing(&services.channels).await })
        }),
        ("catch-up", |services| Box::pin(catch_up::keep_catching_up(services))),
        ("telegram", |services| Box::pin(telegram::keep_listening(services))),
    ];
    duties.into_iter().map(|(name, duty)| supervised(services.clone(), name, duty)).collect()
}

async fn supervised(services: Arc<Services>, name: &'static str, duty: Duty) {
    services.duties.supervise(name, || duty(services.clone())).await;
}

async fn dispatch(services: Arc<Services>) {
    services.queue.dispatch(|task, lease| work_for(services.clone(), task, lease)).await;
}

/// Each kind is boxed apart, so that a delivery does not take up the room of a run.
fn work_for(
    services: Arc<Services>,
    task: Task,
    lease: Lease,
) -> BoxFuture<'static, anyhow::Result<()>> {
    let job = match task {
        Task::Do(job) => job,
        Task::GiveUp(job) => {
            return Box::pin(async move { run::give_up(&services, job, lease).await });
        }
    };
    match job {
        Job::Run { run, .. } => Box::pin(inbox::resume(services, run, lease)),
        Job::Overtake { run, .. } => Box::pin(inbox::overtake(services, run, lease)),
        Job::Deliver { part, .. } => {
            Box::pin(async move { services.courier.deliver(&services.channels, part, lease).await })
        }
        Job::Erase { person, run } => {
            Box::pin(
                async move { people::erase_after_farewell(&services, person, run, lease).await },
            )
        }
        Job::Summarise { person, thread } => {
            Box::pin(async move { plan::summarise(&services, person, thread, lease).await })
        }
    }
}
