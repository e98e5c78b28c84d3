//! Polls watched searches, with no model. Noting a mail and texting about it share a transaction,
//! so each is announced once however many copies are running.

mod announce;
mod poll;

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use futures::{StreamExt, stream};

use super::{actions::INTERVAL, store};
use crate::engine::Services;

/// How often the database is asked, by the service's clock. That clock is read once a `TICK`.
const LOOK_EVERY: TimeDelta = TimeDelta::seconds(30);
const TICK: Duration = Duration::from_secs(1);
const BATCH: i64 = 64;
const POLLING_AT_ONCE: usize = 8;

/// Runs until the future is dropped.
pub async fn keep_watching(services: &Services) {
    let mut looked_at = DateTime::<Utc>::UNIX_EPOCH;
    loop {
        let now = services.clock.now();
        if (now - looked_at).abs() >= LOOK_EVERY {
            looked_at = now;
            if let Err(error) = poll_due(services, now).await {
                tracing::warn!("cannot look for watches that are due: {error:#}");
            }
        }
        tokio::time::sleep(TICK).await;
    }
}

async fn poll_due(services: &Services, now: DateTime<Utc>) -> sqlx::Result<()> {
    loop {
        let next_at = services.clock.now().max(now) + INTERVAL;
        let due = store::claim_due(&mut *services.conn().await?, now, next_at, BATCH).await?;
        if due.is_empty() {
            return Ok(());
        }
        let polling = stream::iter(due).for_each_concurrent(POLLING_AT_ONCE, |watch| async move {
            if let Err(error) = poll::poll(services, &watch, now).await {
                tracing::warn!(watch = %watch.id, "cannot poll a watch: {error:#}");
            }
        });
        polling.await;
    }
}
