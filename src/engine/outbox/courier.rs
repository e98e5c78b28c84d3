//! Sends one queued part. When it is unclear whether a send went through, the provider is asked
//! before the part is sent again.

use std::time::Duration;

use sqlx::PgPool;
use tokio::sync::Semaphore;

use super::{
    attempt::{Begin, Find, Finish},
    buttons,
    delivery::{self, Delivery, Taken},
    fallback, late,
    parts::{self, PartState},
    review, trace,
};
use crate::{
    base::{Channel, Clock, PartId},
    channels::{Channels, Failure, Outgoing, SendError, Transport, twilio},
    db::{Batches, queue::Lease},
    engine::budget::{self, budgets},
};

const SENDS_AT_ONCE: usize = 64;
/// A waiting part holds up the recipient's later ones, so the wait stays short.
const LONGEST_BACKOFF: Duration = Duration::from_secs(60);
/// About a day at the longest backoff.
const MAX_ATTEMPTS: i32 = 1440;
/// After this many attempts without sight of the log, a doubled text is better than a lost one.
const PATIENCE_WITH_THE_LOG: i32 = 5;

pub struct Courier {
    pub(super) pool: PgPool,
    pub(super) clock: Clock,
    batches: Batches,
    sending: Semaphore,
}

/// The provider's id for the part, where it has one.
type Outcome = Result<Option<String>, SendError>;

impl Courier {
    pub fn new(batches: Batches, clock: Clock) -> Self {
        let pool = batches.pool().clone();
        Self { pool, clock, batches, sending: Semaphore::new(SENDS_AT_ONCE) }
    }

    pub async fn deliver(
        &self,
        channels: &Channels,
        id: PartId,
        lease: Lease,
    ) -> anyhow::Result<()> {
        let _turn = self.sending.acquire().await?;
        let found = self.batches.submit(Find(id)).await?;
        let unsent =
            |part: &Delivery| matches!(part.state, PartState::Waiting | PartState::Sending);
        let Some(part) = found.filter(unsent) else {
            return Ok(lease.discard().await?);
        };
        let outcome = match self.transport(channels, &part) {
            Ok(Some(transport)) => self.send(transport, &part, &lease).await?,
            // A local client collects its parts from the table.
            Ok(None) => Ok(None),
            Err(error) => Err(error),
        };

        match outcome {
            Ok(provider_id) => {
                let review_at = review::first_at(&part.to, self.clock.now());
                let taken = Taken { part: id, provider_id, review_at };
                trace::sent(&part);
                lease.commit(part.person, Finish(taken, lease.job())).await
            }
            Err(error) => Box::pin(self.retry_or_fail(channels, &part, &error, &lease)).await,
        }
    }

    async fn retry_or_fail(
        &self,
        channels: &Channels,
        part: &Delivery,
        error: &SendError,
        lease: &Lease,
    ) -> anyhow::Result<()> {
        let (mut tx, _) = lease.begin(part.person).await?;
        match retry_of(error, part) {
            Some((state, delay)) => {
                trace::held_up(part, error);
                delivery::mark_error(&mut tx, part.id, state, error.code, &error.explanation)
                    .await?;
                lease.postpone(&mut tx, delay).await?;
            }
            None => {
                fallback::fail(&mut tx, channels, part, error, self.clock.now()).await?;
                lease.finish(&mut tx).await?;
            }
        }
        Ok(tx.commit().await?)
    }

    /// The wire for a part, unless it is known already that sending it would fail.
    fn transport<'a>(
        &self,
        channels: &'a Channels,
        part: &Delivery,
    ) -> Result<Option<&'a dyn Transport>, SendError> {
        let channel = part.to.channel();
        let elsewhere = |why: String| Err(SendError::new(Failure::OtherChannel, why));
        let is_too_late = channel == Channel::WhatsApp
            && !part.template
            && part.last_heard_at.is_none_or(|at| self.clock.now() - at > fallback::WINDOW);
        match channels.transport(channel) {
            _ if !part.is_theirs => elsewhere("The address is no longer this person's.".into()),
            None if channel == Channel::Local => Ok(None),
            None => elsewhere(format!("The {} channel is not configured.", channel.name())),
            Some(_) if part.opted_out && channel == Channel::Telegram => {
                Err(SendError::new(Failure::OptedOut, "The person has blocked the bot."))
            }
            Some(_) if part.opted_out => Err(twilio::undelivered(Some(twilio::OPTED_OUT))),
            Some(_) if is_too_late => Err(twilio::undelivered(Some(twilio::OUTSIDE_WINDOW))),
            transport => Ok(transport),
        }
    }

    async fn send(
        &self,
        transport: &dyn Transport,
        part: &Delivery,
        lease: &Lease,
    ) -> anyhow::Result<Outcome> {
        let is_unsent = lease.commit(part.person, Begin(part.id)).await?;
        if !is_unsent {
            return Ok(Ok(None));
        }

        let outgoing = Outgoing {
            template: part.template,
            buttons: buttons::offered(part),
            ..Outgoing::text(part.id, part.to.clone(), part.from.clone(), &part.body)
        };
        if let (PartState::Sending, Some(since)) = (part.state, part.first_tried_at) {
            let alike = match transport.find_sent(&outgoing, since).await {
                Ok(alike) => alike.into_iter().map(|sent| sent.provider_id).collect(),
                Err(error) if error.is_passing() && part.attempts < PATIENCE_WITH_THE_LOG => {
                    return Ok(Err(error));
                }
                Err(_) => Vec::new(),
            };
            let mut conn = self.pool.acquire().await?;
            if let Some(provider_id) = delivery::first_unaccounted(&mut conn, &alike).await? {
                return Ok(Ok(Some(provider_id)));
            }
        }
        // Only now, because the log had to be searched for the words of the earlier attempt.
        let outgoing = match Box::pin(self.mark_if_late(part, lease)).await? {
            Some(body) => Outgoing { body, ..outgoing },
            None => outgoing,
        };
        Ok(transport.send(&outgoing).await.map(|sent| Some(sent.provider_id)))
    }

    /// Stores and returns a new body for a part that has become late while it waited.
    async fn mark_if_late(&self, part: &Delivery, lease: &Lease) -> anyhow::Result<Option<String>> {
        let now = self.clock.now();
        let Some(due) = late::overdue(part, now) else { return Ok(None) };
        let (mut tx, person) = lease.begin(part.person).await?;
        let body = late::marked(part, due, now, person.zone);
        let prices = budgets::text_prices(&mut tx).await?;
        let cost = budget::text_cost(prices, part.to.channel(), &body);
        parts::set_late_body(&mut tx, part.id, &body, cost).await?;
        tx.commit().await?;
        Ok(Some(body))
    }
}

/// The state in which to wait, and for how long. `None` gives up.
fn retry_of(error: &SendError, part: &Delivery) -> Option<(PartState, Duration)> {
    let backoff = Duration::from_millis(500 << part.attempts.clamp(0, 7));
    let (state, delay) = match error.kind {
        _ if part.attempts >= MAX_ATTEMPTS => return None,
        // Doubt about an earlier attempt outlasts a later one that was plainly refused.
        Failure::Retry { after } => (part.state, after.unwrap_or(backoff).max(backoff)),
        Failure::Unclear => (PartState::Sending, backoff),
        Failure::GiveUp | Failure::OptedOut | Failure::OtherChannel => return None,
    };
    Some((state, delay.min(LONGEST_BACKOFF)))
}
