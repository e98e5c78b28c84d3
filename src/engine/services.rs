//! The long-lived parts that one copy of the service shares between all its work.

use std::net::SocketAddr;

use sqlx::{PgPool, Postgres, pool::PoolConnection};

use super::{budget::Budget, library::Library, outbox::Courier};
use crate::{
    base::{
        Clock, Supervisor, Text,
        config::{Config, Keys},
    },
    channels::{self, AllowedLinks, Channels},
    connectors::{Keyring, mcp::Servers},
    db::{Batches, queue::Queue},
    llm::{Models, Transcriber},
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
    pub duties: Supervisor,
    pub channels: Channels,
    pub courier: Courier,
    /// `None` when no model is configured.
    pub models: Option<Models>,
    pub transcriber: Option<Transcriber>,
    pub budget: Budget,
    pub library: Library,
    pub mcp: Servers,
}

impl Services {
    /// A connection for reading. Drop it before waiting on any other service.
    pub async fn conn(&self) -> sqlx::Result<PoolConnection<Postgres>> {
        // Boxed, or every future that might read would carry the room to open a connection.
        Box::pin(self.pool.acquire()).await
    }

    /// `text` ready to send: if it is untrusted, only our own links in it stay clickable.
    pub fn harmless(&self, text: Text) -> Text {
        if !text.untrusted {
            return text;
        }
        Text { body: channels::defang(&text.body, &AllowedLinks::under(&self.link(""))), ..text }
    }

    /// The address at which people reach `path`, which has no leading slash.
    pub fn link(&self, path: &str) -> String {
        self.config.link(self.address, path)
    }
}
