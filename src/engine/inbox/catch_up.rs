//! Finds the texts whose webhook never arrived, as Twilio does not deliver them again. They are
//! accepted oldest first and like any other, so several copies may do this at once.

use std::{collections::HashMap, sync::Arc, time::Duration};

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use tokio::time::{sleep, timeout};

use super::{
    answered_elsewhere,
    arrivals::{self, Mark},
    incoming::Arrival,
    receive,
};
use crate::{
    channels::{Inbound, MessageLog},
    engine::{restore, services::Services},
};

const EVERY: TimeDelta = TimeDelta::minutes(1);
const AFTER_FAILURE: TimeDelta = TimeDelta::seconds(10);
const TICK: Duration = Duration::from_secs(1);
/// The webhook of a younger text may still be on its way.
const IN_FLIGHT: TimeDelta = TimeDelta::seconds(20);
/// Each reading starts this far behind the mark, since a text can be slow to appear in the log.
const OVERLAP: TimeDelta = TimeDelta::minutes(10);
/// Acting on anything older would do more harm than good, so its sender is only told.
const OLDEST: TimeDelta = TimeDelta::days(7);
/// Start-up waits this long for catch-up, so a waiting webhook can still be answered in time.
const HEAD_START: Duration = Duration::from_secs(5);
/// The provider's clock may be ahead of ours.
const CLOCK_SKEW: TimeDelta = TimeDelta::seconds(30);

/// Accepts texts sent while the service was down. Call it before taking new texts, to keep them in
/// order. If the provider is slow or fails, [`keep_catching_up`] gets them later.
pub async fn begin(services: &Arc<Services>) -> sqlx::Result<()> {
    if restore::note(&mut *services.conn().await?, services.clock.now()).await? {
        tracing::warn!("the database was restored, so texts since its backup are not acted on");
    }
    let Some(log) = services.channels.log() else { return Ok(()) };
    if !log.catches_up() {
        return arrivals::drop_marks(&mut *services.conn().await?).await;
    }
    // Record where a new address's log starts, even if reading it fails.
    marks(services, log).await?;
    // Read up to now, as no webhook can be in flight to this copy yet.
    let before = services.clock.now() + CLOCK_SKEW;
    let reading = catch_up(services, log, before, before);
    match timeout(HEAD_START, reading).await {
        Ok(Ok(())) => {}
        Ok(Err(error)) => tracing::warn!("cannot catch up on missed texts: {error:#}"),
        Err(_) => tracing::warn!("taking new texts, although catching up is not finished"),
    }
    Ok(())
}

/// Runs until the future is dropped.
pub async fn keep_catching_up(services: Arc<Services>) {
    let Some(log) = services.channels.log().filter(|it| it.catches_up()) else {
        return;
    };
    let up_since = services.clock.now();
    let mut due = up_since;
    loop {
        let now = services.clock.now();
        if now >= due {
            due = match catch_up(&services, log, (now - IN_FLIGHT).trunc_subsecs(0), up_since).await
            {
                Ok(()) => now + EVERY,
                Err(error) => {
                    tracing::warn!("cannot catch up on missed texts: {error:#}");
                    now + AFTER_FAILURE
                }
            };
        }
        sleep(TICK).await;
    }
}

async fn marks(services: &Services, log: &dyn MessageLog) -> sqlx::Result<Vec<Mark>> {
    let own: Vec<_> = log.own_addresses().into_iter().map(String::from).collect();
    arrivals::marks(&mut *services.conn().await?, &own, services.clock.now()).await
}

struct Listed {
    text: Inbound,
    has_media: bool,
    arrival: Arrival,
}

/// Accepts what was missed up to `before`, and only then moves the marks there.
async fn catch_up(
    services: &Arc<Services>,
    log: &dyn MessageLog,
    before: DateTime<Utc>,
    up_since: DateTime<Utc>,
) -> anyhow::Result<()> {
    let kept = services.config.retention.messages.and_then(|kept| TimeDelta::from_std(kept).ok());
    let through = before.min(services.clock.now());
    let horizon = through - kept.map_or(OLDEST, |kept| kept.min(OLDEST));
    let (mut texts, mut read, mut failure) = (Vec::new(), Vec::new(), None);
    for Mark { our_address, began_at, read_through, restored_at } in marks(services, log).await? {
        let expired_before = restored_at.map_or(horizon, |at| at.trunc_subsecs(0).max(horizon));
        let listed = |(text, has_media): (Inbound, bool)| {
            let is_expired = text.sent_at < Some(expired_before);
            Listed {
                text,
                has_media,
                arrival: if is_expired { Arrival::Expired } else { Arrival::Backlog },
            }
        };
        match log.received(&our_address, (read_through - OVERLAP).max(began_at)).await {
            Ok(received) => {
                let arrived = received.into_iter().filter(|(it, _)| it.sent_at < Some(before));
                texts.extend(arrived.map(listed));
                read.push(our_address);
            }
            Err(error) if error.is_passing() => failure = Some(error),
            Err(error) => tracing::warn!("cannot list the texts sent to {our_address}: {error}"),
        }
    }
    texts.sort_by_key(|listed| listed.text.sent_at);
    accept_missed(services, log, with_one_expired_of_each_sender(texts), up_since).await?;

    let mut conn = services.conn().await?;
    for our_address in &read {
        arrivals::advance(&mut conn, our_address, through).await?;
    }
    arrivals::prune(&mut conn, horizon).await?;
    failure.map_or(Ok(()), |error| Err(error.into()))
}

/// One notice covers all of a sender's expired texts. STOP and START count however old they are.
fn with_one_expired_of_each_sender(mut texts: Vec<Listed>) -> Vec<Listed> {
    let is_covered = |it: &Listed| it.arrival == Arrival::Expired && it.text.keyword.is_none();
    let last_of: HashMap<_, _> = (texts.iter().filter(|it| is_covered(it)))
        .map(|it| (it.text.from.clone(), it.text.provider_id.clone()))
        .collect();
    texts.retain(|it| !is_covered(it) || last_of.get(&it.text.from) == Some(&it.text.provider_id));
    texts
}

async fn accept_missed(
    services: &Arc<Services>,
    log: &dyn MessageLog,
    mut texts: Vec<Listed>,
    up_since: DateTime<Utc>,
) -> anyhow::Result<()> {
    let ids: Vec<_> = texts.iter().map(|listed| listed.text.provider_id.clone()).collect();
    let missed = arrivals::unknown(&mut *services.conn().await?, &ids).await?;
    texts.retain(|listed| missed.contains(&listed.text.provider_id));
    if texts.is_empty() {
        return Ok(());
    }
    tracing::info!(count = texts.len(), "catching up on missed texts");
    // A reply sent while we were down may be just an outage notice, so it does not count.
    let may_be_done =
        |it: &&Listed| it.arrival == Arrival::Expired || it.text.sent_at > Some(up_since);
    let missed: Vec<_> = texts.iter().filter(may_be_done).map(|listed| &listed.text).collect();
    let answered = answered_elsewhere::find(services, log, &missed).await?;
    for Listed { mut text, has_media, arrival } in texts {
        if answered.contains(&text.provider_id) {
            tracing::warn!("left a text that was answered elsewhere, or before a restore");
            let sent_at = text.sent_at.unwrap_or_else(|| services.clock.now());
            arrivals::pass_over(&mut *services.conn().await?, &text.provider_id, sent_at).await?;
            continue;
        }
        if has_media && arrival == Arrival::Backlog {
            text.media = match log.media_of(&text.provider_id).await {
                Err(error) if error.is_passing() => return Err(error.into()),
                // Attachments that are gone for good must not hold up every later text.
                listed => listed.unwrap_or_default(),
            };
        }
        receive::receive(services, &text, arrival).await?;
    }
    Ok(())
}
