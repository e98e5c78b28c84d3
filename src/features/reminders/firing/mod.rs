//! Fires reminders when they are due. Sending one and moving it on share a transaction, so each
//! time fires once however many copies are running.

mod fire;
mod restored;
mod withhold;

use std::time::Duration;

use futures::{StreamExt, stream};

use super::store;
use crate::{base::PersonId, engine::Services};

/// How far ahead each look goes, and so the longest that a new reminder stays unseen.
const HORIZON: Duration = Duration::from_millis(500);
/// The wait when all that is due is in other hands.
const BUSY: Duration = Duration::from_millis(25);
const LOOK: i64 = 1000;
/// People to a transaction. Their own texts wait meanwhile, so it stays short.
const BATCH: usize = 50;
const BATCHES_AT_ONCE: usize = 4;

/// Runs until the future is dropped.
pub async fn keep_firing(services: &Services) {
    metrics::describe_histogram!(
        fire::LATENESS,
        "Time from when a reminder was due until it fired."
    );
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
    let upcoming = store::upcoming(&mut *services.conn().await?, now + HORIZON, LOOK).await?;
    let (due, soon) = upcoming.split_at(upcoming.partition_point(|it| it.at <= now));
    if due.is_empty() {
        return Ok(soon.first().and_then(|it| (it.at - now).to_std().ok()).unwrap_or(HORIZON));
    }
    let mut people: Vec<_> = due.iter().map(|it| it.person).collect();
    people.sort_unstable();
    people.dedup();

    let batches: Vec<_> = people.chunks(BATCH).map(|batch| fire_batch(services, batch)).collect();
    let fired: Vec<_> = stream::iter(batches).buffer_unordered(BATCHES_AT_ONCE).collect().await;
    if fired.iter().any(|count| matches!(count, Ok(1..))) {
        return Ok(Duration::ZERO);
    }
    fired.into_iter().collect::<anyhow::Result<Vec<_>>>().map(|_| BUSY)
}

/// After a failure each person is tried alone, so that one bad row holds up nobody else.
async fn fire_batch(services: &Services, people: &[PersonId]) -> anyhow::Result<usize> {
    let error = match fire::fire(services, people).await {
        Err(error) if people.len() > 1 => error,
        outcome => return outcome,
    };
    let mut fired = 0;
    for &person in people {
        fired += fire::fire(services, &[person]).await.unwrap_or(0);
    }
    if fired == 0 { Err(error) } else { Ok(fired) }
}
