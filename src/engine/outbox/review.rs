//! Settles what no callback has, by reading Twilio's log: a reply in TwiML that Twilio never got
//! is queued, and a failure that was never reported is acted on.

use std::{collections::HashMap, time::Duration};

use chrono::{DateTime, TimeDelta, Utc};

use super::{
    courier::Courier,
    delivery::{self, Delivery},
    fallback,
    parts::PartState,
    post::{self, post},
};
use crate::{
    base::Address,
    channels::{
        Channels,
        twilio::{Logged, Twilio},
    },
    engine::people,
};

/// Well past the 15 seconds for which Twilio waits on a webhook and retries it.
const FIRST_AFTER: TimeDelta = TimeDelta::seconds(30);
/// Many carriers never confirm a text, so one that has not failed by now is left as sent.
const LAST_AFTER: TimeDelta = TimeDelta::minutes(10);
const EVERY: TimeDelta = TimeDelta::seconds(10);
const TICK: Duration = Duration::from_secs(1);
const BATCH: usize = 200;

/// When a part that leaves now is first reviewed. Only Twilio has a log to read.
pub fn first_at(to: &Address, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
    to.channel().is_twilio().then(|| now + FIRST_AFTER)
}

impl Courier {
    /// Runs until the future is dropped.
    pub async fn keep_reviewing(&self, channels: &Channels) {
        let Some(twilio) = &channels.twilio else { return };
        let mut due = self.clock.now();
        loop {
            tokio::time::sleep(TICK).await;
            let now = self.clock.now();
            if now < due {
                continue;
            }
            match self.review_batch(channels, twilio).await {
                Ok(BATCH) => continue,
                Ok(_) => {}
                Err(error) => tracing::warn!("cannot review deliveries: {error}"),
            }
            due = now + EVERY;
        }
    }

    async fn review_batch(&self, channels: &Channels, twilio: &Twilio) -> sqlx::Result<usize> {
        let mut conn = self.pool.acquire().await?;
        let due = delivery::take_for_review(&mut conn, self.clock.now(), BATCH as i64).await?;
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
                self.retry(&part).await?;
            }
            let Some(since) = in_doubt.iter().map(|part| part.written_at).min() else { continue };
            match twilio.sent_to(&to, since).await {
                Ok(log) => {
                    for part in &in_doubt {
                        self.settle(channels, part, &log).await?;
                    }
                }
                // Without the log nothing is known, so nothing is sent again.
                Err(error) => {
                    tracing::warn!("cannot read Twilio's log: {error}");
                    for part in in_doubt.iter().filter(|_| !error.is_passing()) {
                        self.stop_reviewing(part).await?;
                    }
                }
            }
        }
        Ok(due.len())
    }

    async fn retry(&self, part: &Delivery) -> sqlx::Result<()> {
        let mut tx = self.pool.begin().await?;
        people::lock(&mut tx, part.person).await?;
        fallback::send_again(&mut tx, part.id).await?;
        tx.commit().await
    }

    async fn settle(
        &self,
        channels: &Channels,
        part: &Delivery,
        log: &[Logged],
    ) -> sqlx::Result<()> {
        let provider_id = match &part.provider_id {
            Some(known) => Some(known.clone()),
            None => {
                let alike = log.iter().filter(|sent| sent.carries(&part.body, part.template));
                let alike: Vec<_> = alike.map(|sent| sent.report.provider_id.clone()).collect();
                delivery::first_unaccounted(&mut *self.pool.acquire().await?, &alike).await?
            }
        };
        let Some(provider_id) = provider_id else { return self.send_lost_reply(part).await };
        if let Some(sent) = log.iter().find(|sent| sent.report.provider_id == provider_id) {
            self.take_report(channels, Some(part.id), &sent.report).await?;
        }
        if self.clock.now() - part.written_at > LAST_AFTER {
            self.stop_reviewing(part).await?;
        }
        Ok(())
    }

    async fn send_lost_reply(&self, part: &Delivery) -> sqlx::Result<()> {
        tracing::info!(part = %part.id, "Twilio never got a reply, so it is queued");
        let mut tx = self.pool.begin().await?;
        people::lock(&mut tx, part.person).await?;
        post::resend(&mut tx, part.person, &part.to, part.id).await?;
        tx.commit().await
    }

    async fn stop_reviewing(&self, part: &Delivery) -> sqlx::Result<()> {
        delivery::end_review(&mut *self.pool.acquire().await?, part.id).await
    }
}
