//! Wires the service together, and takes it down in order.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::Context;
use axum::serve::ListenerExt;
use secrecy::ExposeSecret;
use tokio::{
    sync::Semaphore,
    task::JoinSet,
    time::{sleep, timeout},
};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use super::{features::all_features, listener::listen};
use crate::{
    base::{
        Clock, Supervisor,
        config::{Config, Keys},
        telemetry,
    },
    channels::Channels,
    connectors::{Keyring, Providers, Vault, configured_providers, key_check, mcp::Servers},
    db::{self, Batches, cluster::Cluster, queue::Queue},
    engine::{
        Duty, Services, agent, budget::Budget, inbox::catch_up, library::Library,
        outbox::SENDS_AT_ONCE, people::held,
    },
    features::Feature,
    http,
    llm::{Embedder, Models, Transcriber},
};

/// How long requests and jobs in hand get to finish. Unfinished jobs go back to the queue.
const GRACE: Duration = Duration::from_secs(5);
const DISK_CHECK_EVERY: Duration = Duration::from_secs(1);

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
        let providers = configured_providers(&config)?;
        Self::start_with(config, clock, providers).await
    }

    pub(crate) async fn start_with(
        config: Config,
        clock: Clock,
        providers: Providers,
    ) -> anyhow::Result<Self> {
        let mut cluster = None;
        let started = Box::pin(Self::assemble(config, clock, providers, &mut cluster)).await;
        if let Some(cluster) = cluster {
            cluster.stop().await;
        }
        started.map_err(db::explained)
    }

    /// A failure leaves the private Postgres in `cluster`, so that the caller can wait for its end.
    async fn assemble(
        config: Config,
        clock: Clock,
        mut providers: Providers,
        cluster: &mut Option<Cluster>,
    ) -> anyhow::Result<Self> {
        let Feature { abilities, site } = all_features();
        let listener = listen(config.bind).await?;
        telemetry::start();
        let keys = Keys::load(&config)?;
        let library = Library::load(&config, &abilities.primaries, |file, files| {
            agent::check_file(&abilities, file, files)
        })?;
        let mcp = Servers::configured(&config)?;
        providers.push(mcp.accounts(config.allow_private_hosts));
        let options = match &config.database_url {
            Some(url) => url.expose_secret().parse()?,
            None => {
                let cluster = cluster.insert(Cluster::start(&config.data_dir).await?);
                cluster.ensure_room()?;
                cluster.options()
            }
        };
        let pool = db::open(options, config.database_connections).await?;

        let vault = Vault::new(&keys.secret_key);
        let wrong_key =
            key_check::check(&mut *pool.acquire().await?, &config, Some(&vault)).await?;
        if let Some(wrong) = &wrong_key {
            tracing::error!("{wrong}. {}", wrong.fix());
        }
        let batches = Batches::new(pool.clone());
        let client = reqwest::Client::builder().connect_timeout(Duration::from_secs(10)).build()?;
        let mut services = Services {
            address: listener.local_addr()?,
            keyring: Keyring::new(vault, providers, pool.clone()),
            queue: Queue::new(pool.clone()),
            supervisor: Supervisor::default(),
            sending: Semaphore::new(SENDS_AT_ONCE),
            kept: vec![Box::new(abilities), Box::new(site)],
            channels: Channels::new(&config, client.clone()),
            transcriber: Transcriber::new(&config.models, client.clone()),
            embedder: Embedder::new(&config, client.clone()),
            models: Models::new(&config.models, client).map(|it| it.within(config.run_deadline)),
            budget: Budget::open(batches.clone(), &config.budgets).await?,
            library,
            mcp,
            config,
            keys,
            clock,
            pool,
            batches,
        };
        for start in services.abilities().on_start.clone() {
            start(&mut services).await?;
        }
        let services = Arc::new(services);
        held::review_everyone(&services).await?;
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
            duties: (services.abilities().duties.iter())
                .map(|&(name, duty)| supervised(services.clone(), name, duty))
                .collect(),
            stop_listening,
            services,
            cluster: cluster.take(),
            wrong_key,
        })
    }

    /// What start-up found wrong with the key to people's accounts.
    pub(crate) fn wrong_key(&self) -> Option<&key_check::WrongKey> {
        self.wrong_key.as_ref()
    }

    pub fn address(&self) -> SocketAddr {
        self.services.address
    }

    pub fn services(&self) -> &Arc<Services> {
        &self.services
    }

    /// Ends, with the reason, once the private Postgres has too little room to go on.
    pub(crate) async fn disk_fills(&self) -> anyhow::Error {
        let Some(cluster) = &self.cluster else { return std::future::pending().await };
        loop {
            sleep(DISK_CHECK_EVERY).await;
            if let Err(full) = cluster.ensure_room() {
                return full;
            }
        }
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

async fn supervised(services: Arc<Services>, name: &'static str, duty: Duty) {
    services.supervisor.supervise(name, || duty(services.clone())).await;
}
