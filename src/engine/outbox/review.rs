//! Checks the provider's log for parts that got no callback. Queues a webhook reply that the
//! provider never got, and handles failures that were never reported.

use std::{collections::HashMap, time::Duration};

use chrono::TimeDelta;

use super::{
    delivery::{self, Delivery},
    fallback,
    parts::PartState,
    post,
    reports::take_report,
};
use crate::{
    base::Address,
    channels::{Logged, MessageLog},
    engine::services::Services,
};

/// Many carriers never confirm a text, so one that has not failed by now is left as sent.
const LAST_AFTER: TimeDelta = TimeDelta::minutes(10);
const EVERY: TimeDelta = TimeDelta::seconds(10);
const TICK: Duration = Duration::from_secs(1);
const BATCH: usize = 200;

/// Runs until the future is dropped.
pub async fn keep_reviewing(services: &Services) {
    let Some(log) = services.channels.log() else { return };
    let mut due = services.clock.now();
    loop {
        tokio::time::sleep(TICK).await;
        let now = services.clock.now();
        if now < due {
            continue;
        }
        match review_batch(services, log).await {
            Ok(BATCH) => continue,
            Ok(_) => {}
            Err(error) => tracing::warn!("cannot review deliveries: {error}"),
        }
        due = now + EVERY;
    }
}

async fn review_batch(services: &Services, log: &dyn MessageLog) -> sqlx::Result<usize> {
    let mut conn = services.conn().await?;
    let due = delivery::take_for_review(&mut conn, services.clock.now(), BATCH as i64).await?;
    let mut by_recipient: HashMap<Address, Vec<Delivery>> = HashMap::new();
    for &id in &due {
        if let Some(part) = delivery::find(&mut conn, id).await? {
            by_recipient.entry(part.to.clone()).or_default().push(part);
        }
    }
    drop(conn);

    for (to, parts) in by_recipient {
        let (failed, in_doubt): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|part| part.state == PartState::Failed);
        for part in failed {
            retry(services, &part).await?;
        }
        let Some(since) = in_doubt.iter().map(|part| part.written_at).min() else { continue };
        match log.sent_to(&to, since).await {
            Ok(sent) => {
                for part in &in_doubt {
                    settle(services, part, &sent).await?;
                }
            }
            // Without the log nothing is known, so nothing is sent again.
            Err(error) => {
                tracing::warn!("cannot read the provider's log: {error}");
                for part in in_doubt.iter().filter(|_| !error.is_passing()) {
                    stop_reviewing(services, part).await?;
                }
            }
        }
    }
    Ok(due.len())
}

async fn retry(services: &Services, part: &Delivery) -> sqlx::Result<()> {
    let (mut tx, _) = services.lock(part.person).await?;
    fallback::send_again(&mut tx, part.id).await?;
    tx.commit().await
}

async fn settle(services: &Services, part: &Delivery, log: &[Logged]) -> sqlx::Result<()> {
    let provider_id = match &part.provider_id {
        Some(known) => Some(known.clone()),
        None => {
            let alike = log.iter().filter(|sent| sent.carries(&part.body, part.template));
            let alike: Vec<_> = alike.map(|sent| sent.report.provider_id.clone()).collect();
            delivery::first_unaccounted(&mut *services.conn().await?, &alike).await?
        }
    };
    let Some(provider_id) = provider_id else { return send_lost_reply(services, part).await };
    if let Some(sent) = log.iter().find(|sent| sent.report.provider_id == provider_id) {
        take_report(services, Some(part.id), &sent.report).await?;
    }
    if services.clock.now() - part.written_at > LAST_AFTER {
        stop_reviewing(services, part).await?;
    }
    Ok(())
}

async fn send_lost_reply(services: &Services, part: &Delivery) -> sqlx::Result<()> {
    tracing::info!(part = %part.id, "the provider never got a reply, so it is queued");
    let (mut tx, _) = services.lock(part.person).await?;
    post::resend(&mut tx, part.person, &part.to, part.id).await?;
    tx.commit().await
}

async fn stop_reviewing(services: &Services, part: &Delivery) -> sqlx::Result<()> {
    delivery::end_review(&mut *services.conn().await?, part.id).await
}
