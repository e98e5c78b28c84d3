//! The long-lived parts that one copy of the service shares between all its work.

use crate::base::Person;
use std::{any::Any, net::SocketAddr};

use sqlx::{PgPool, Postgres, pool::PoolConnection};
use tokio::sync::Semaphore;

use super::{budget::Budget, library::Library, people::Locked};
use crate::{
    base::{
        Clock, PersonId, Supervisor, Text,
        config::{Config, Keys},
    },
    channels::{self, AllowedLinks, Channels},
    connectors::{Keyring, mcp::Servers},
    db::{
        Batches,
        queue::{Lease, LeaseLost, Queue, jobs},
    },
    llm::{Embedder, Models, Transcriber},
};

pub struct Services {
    pub config: Config,
    pub keys: Keys,
    pub keyring: Keyring,
    /// Where this copy listens.
    pub address: SocketAddr,
    pub clock: Clock,
    pub pool: PgPool,
    pub batches: Batches,
    pub queue: Queue,
    pub supervisor: Supervisor,
    pub channels: Channels,
    /// Limits how many texts are being sent at once.
    pub sending: Semaphore,
    /// `None` when no model is configured.
    pub models: Option<Models>,
    pub transcriber: Option<Transcriber>,
    /// `None` when embeddings are off.
    pub embedder: Option<Embedder>,
    pub budget: Budget,
    pub library: Library,
    pub mcp: Servers,
    /// What the layers above keep for as long as the service runs, at most one value of each type.
    pub kept: Vec<Box<dyn Any + Send + Sync>>,
}

impl Services {
    /// The value of this type that was put in `kept` at start-up.
    pub fn get<T: Any>(&self) -> &T {
        self.kept.iter().find_map(|it| it.downcast_ref()).expect("it is kept at start-up")
    }

    pub async fn lock(&self, person: PersonId) -> sqlx::Result<(Locked, Person)> {
        Locked::person(self.pool.begin().await?, person).await
    }

    /// As [`Self::lock`], for the one holder of a job. Anyone else gets [`LeaseLost`].
    pub async fn lock_for(
        &self,
        lease: &Lease,
        person: PersonId,
    ) -> anyhow::Result<(Locked, Person)> {
        let (mut tx, person) = match self.lock(person).await {
            Err(sqlx::Error::RowNotFound) => return Err(LeaseLost.into()),
            locked => locked?,
        };
        let holds = !jobs::fence(&mut tx, &[lease.claim]).await?.is_empty();
        if holds { Ok((tx, person)) } else { Err(LeaseLost.into()) }
    }

    /// Ends a job for which there turned out to be nothing to do.
    pub async fn discard(&self, lease: &Lease) -> sqlx::Result<()> {
        lease.finish(&mut *self.conn().await?).await
    }

    /// A connection for reading. Drop it before waiting on any other service.
    pub async fn conn(&self) -> sqlx::Result<PoolConnection<Postgres>> {
        // Boxed, because this future is large and would bloat every caller's.
        Box::pin(self.pool.acquire()).await
    }

    /// `text` ready to send: if it is untrusted, only our own links in it stay clickable.
    pub fn harmless(&self, text: Text) -> Text {
        if !text.untrusted {
            return text;
        }
        let allowed = AllowedLinks::under(&self.link(""));
        text.map(|body| body.edited(move |body| channels::defang(body, &allowed)))
    }

    /// The address at which people reach `path`, which has no leading slash.
    pub fn link(&self, path: &str) -> String {
        self.config.link(self.address, path)
    }
}
