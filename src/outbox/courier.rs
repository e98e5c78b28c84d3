//! Sends one queued part. When it is unclear whether a send went through, the provider is asked
//! before the part is sent again.

use std::time::Duration;

use sqlx::PgPool;
use tokio::sync::Semaphore;

use crate::{
    channels::{Channels, Failure, Outgoing, SendError, Transport},
    domain::{Channel, PartId},
    queue::Lease,
    store::outbox::{self, Delivery, PartState},
};

const SENDS_AT_ONCE: usize = 64;
/// A waiting part holds up the recipient's later ones, so the wait stays short.
const LONGEST_BACKOFF: Duration = Duration::from_secs(60);
/// About a day at the longest backoff.
const MAX_ATTEMPTS: i32 = 1440;

pub struct Courier {
    pool: PgPool,
    sending: Semaphore,
}

impl Courier {
    pub fn new(pool: PgPool) -> Self {
        Self { pool, sending: Semaphore::new(SENDS_AT_ONCE) }
    }

    pub async fn deliver(
        &self,
        channels: &Channels,
        id: PartId,
        lease: Lease,
    ) -> anyhow::Result<()> {
        let _turn = self.sending.acquire().await?;
        let found = outbox::delivery(&mut *self.pool.acquire().await?, id).await?;
        let unsent =
            |part: &Delivery| matches!(part.state, PartState::Waiting | PartState::Sending);
        let Some(part) = found.filter(unsent) else {
            return Ok(lease.discard().await?);
        };
        let outcome = match (part.to.channel(), channels.transport(part.to.channel())) {
            // A local client collects its parts from the table.
            (Channel::Local, _) => Ok(None),
            (_, Some(transport)) => self.send(transport, id, &part, &lease).await?.map(Some),
            (channel, None) => Err(SendError::new(
                Failure::GiveUp,
                format!("The {} channel is not configured.", channel.name()),
            )),
        };

        let (mut tx, _) = lease.begin(part.person).await?;
        match outcome {
            Ok(provider_id) => {
                outbox::mark_sent(&mut tx, id, provider_id.as_deref()).await?;
                lease.finish(&mut tx).await?;
            }
            Err(error) => {
                tracing::warn!(part = %id, code = error.code, "a text was not sent: {error}");
                let retry = retry_of(&error, part.attempts);
                let state = retry.map_or(PartState::Failed, |(state, _)| state);
                outbox::mark_error(&mut tx, id, state, error.code, &error.explanation).await?;
                match retry {
                    Some((_, delay)) => lease.postpone(&mut tx, delay).await?,
                    None => lease.finish(&mut tx).await?,
                }
            }
        }
        Ok(tx.commit().await?)
    }

    /// Returns the provider's id for the part.
    async fn send(
        &self,
        transport: &dyn Transport,
        id: PartId,
        part: &Delivery,
        lease: &Lease,
    ) -> anyhow::Result<Result<String, SendError>> {
        let (mut tx, _) = lease.begin(part.person).await?;
        outbox::begin_attempt(&mut tx, id).await?;
        tx.commit().await?;

        let outgoing = Outgoing::text(id, part.to.clone(), part.from.clone(), part.body.clone());
        if let (PartState::Sending, Some(since)) = (part.state, part.first_tried_at) {
            // If the provider cannot say, a doubled text is better than a lost one.
            let alike = transport.find_sent(&outgoing, since).await.unwrap_or_default();
            let alike: Vec<_> = alike.into_iter().map(|sent| sent.provider_id).collect();
            let mut conn = self.pool.acquire().await?;
            if let Some(provider_id) = outbox::first_unaccounted(&mut conn, &alike).await? {
                return Ok(Ok(provider_id));
            }
        }
        Ok(transport.send(&outgoing).await.map(|sent| sent.provider_id))
    }
}

/// The state in which to wait, and for how long. `None` gives up.
fn retry_of(error: &SendError, earlier_attempts: i32) -> Option<(PartState, Duration)> {
    let backoff = Duration::from_millis(500 << earlier_attempts.clamp(0, 7));
    let (state, delay) = match error.kind {
        _ if earlier_attempts >= MAX_ATTEMPTS => return None,
        Failure::Retry { after } => (PartState::Waiting, after.unwrap_or(backoff).max(backoff)),
        Failure::Unclear => (PartState::Sending, backoff),
        Failure::GiveUp | Failure::OptedOut | Failure::OtherChannel => return None,
    };
    Some((state, delay.min(LONGEST_BACKOFF)))
}
