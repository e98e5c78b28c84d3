//! Fires reminders when they are due. Sending one and moving it on share a transaction, so each
//! time fires once however many copies are running.

mod fire;

use std::time::Duration;

use futures::{StreamExt, stream};

use crate::{services::Services, store::reminders};

/// How far ahead each look goes, and so the longest that a new reminder stays unseen.
const HORIZON: Duration = Duration::from_millis(500);
const BATCH: i64 = 500;
const FIRING_AT_ONCE: usize = 4;

/// Runs until the future is dropped.
pub async fn keep_firing(services: &Services) {
    loop {
        let pause = fire_due(services).await.unwrap_or_else(|error| {
            tracing::warn!("cannot fire reminders: {error:#}");
            HORIZON
        });
        tokio::time::sleep(pause).await;
    }
}

/// Fires what is due, and says how long to wait before looking again.
async fn fire_due(services: &Services) -> anyhow::Result<Duration> {
    let now = services.clock.now();
    let mut due = reminders::upcoming(&mut *services.conn().await?, now + HORIZON, BATCH).await?;
    let soon = due.split_off(due.partition_point(|reminder| reminder.next_at <= now));
    if due.is_empty() {
        return Ok(soon.first().and_then(|it| (it.next_at - now).to_std().ok()).unwrap_or(HORIZON));
    }
    let firing = stream::iter(due).map(|it| fire::fire(services, it.person, it.id));
    let fired: Vec<_> = firing.buffer_unordered(FIRING_AT_ONCE).collect().await;
    fired.into_iter().collect::<anyhow::Result<()>>().map(|()| Duration::ZERO)
}
