//! The way back to a webhook that is waiting for its reply. The first thing said while it is open
//! goes in the webhook's response; everything else goes through the outbox.

use std::time::Duration;

use anyhow::Context;
use tokio::{
    sync::oneshot,
    time::{Instant, timeout_at},
};

use super::incoming::Arrival;
use crate::{
    base::PersonId,
    engine::{
        outbox::{self, InlinePart},
        run::Work,
        services::Services,
    },
};

/// A provider hangs up after 15 seconds.
const LAST_RESPONSE: Duration = Duration::from_secs(14);
/// For an answer, whatever the classifier's deadline is.
const LONGEST_WAIT: Duration = Duration::from_secs(12);
/// Time to offer the acknowledgement after the last moment for an answer.
const GRACE: Duration = Duration::from_millis(800);

/// Delivers a statement's inline part, if it has one, once the statement is committed.
type Committed = oneshot::Receiver<Option<InlinePart>>;

#[derive(Default)]
pub struct WebhookReply {
    promise: Option<oneshot::Sender<Committed>>,
    /// When the webhook began to wait.
    pub opened_at: Option<Instant>,
    /// Work that has not ended by then is acknowledged instead.
    pub last_moment: Option<Instant>,
}

/// Holds the webhook while a statement is committed. Dropping it says that the commit is in doubt.
pub struct Promise(oneshot::Sender<Option<InlinePart>>);

pub struct Listener {
    promise: oneshot::Receiver<Committed>,
    opened_at: Instant,
    promised_by: Instant,
}

impl WebhookReply {
    pub fn open(arrival: Arrival, classifier_deadline: Duration) -> (Self, Listener) {
        let (sender, promise) = oneshot::channel();
        let now = Instant::now();
        let last_moment = now + classifier_deadline.min(LONGEST_WAIT);
        let webhook = match arrival {
            Arrival::Webhook => {
                Self { promise: Some(sender), opened_at: Some(now), last_moment: Some(last_moment) }
            }
            _ => Self::default(),
        };
        (webhook, Listener { promise, opened_at: now, promised_by: last_moment + GRACE })
    }

    /// Takes the place in the webhook's response. `None` if it is taken, or the webhook has gone.
    pub fn promise(&mut self) -> Option<Promise> {
        let (sender, committed) = oneshot::channel();
        self.promise.take()?.send(committed).ok().map(|()| Promise(sender))
    }
}

impl Promise {
    /// Ends the webhook's wait. Returns the part if the webhook has gone meanwhile.
    pub fn keep(self, part: Option<InlinePart>) -> Option<InlinePart> {
        self.0.send(part).err()?
    }
}

/// Queues a part that missed its webhook.
pub async fn send_late(work: &Work, part: InlinePart) -> sqlx::Result<()> {
    let (mut tx, _) = work.services.lock(work.run.person).await?;
    outbox::resend(&mut tx, work.run.person, &work.run.address, part.id).await?;
    tx.commit().await
}

impl Listener {
    /// The reply to `person`'s text `provider_id`. Empty if nothing was said in time.
    pub async fn reply(
        self,
        services: &Services,
        person: PersonId,
        provider_id: &str,
    ) -> anyhow::Result<Vec<InlinePart>> {
        let Some(committed) = receive_by(self.promised_by, self.promise).await.flatten() else {
            return Ok(Vec::new());
        };
        match receive_by(self.opened_at + LONGEST_WAIT + GRACE, committed).await {
            Some(Some(part)) => Ok(Vec::from_iter(part)),
            // The commit failed or went unconfirmed, so only the database knows.
            Some(None) => {
                let stored = Box::pin(stored_reply(services, person, provider_id));
                let stored = timeout_at(self.opened_at + LAST_RESPONSE, stored).await;
                Ok(stored.context("the database did not answer")??)
            }
            // The run sends it late.
            None => Ok(Vec::new()),
        }
    }
}

async fn stored_reply(
    services: &Services,
    person: PersonId,
    provider_id: &str,
) -> sqlx::Result<Vec<InlinePart>> {
    // The lock waits for a commit that is still under way.
    match services.lock(person).await {
        Ok((mut tx, _)) => outbox::inline_reply(&mut tx, person, provider_id).await,
        Err(sqlx::Error::RowNotFound) => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

/// `None` if the time ran out, and `Some(None)` if the sender was dropped.
async fn receive_by<T>(time: Instant, mut receiver: oneshot::Receiver<T>) -> Option<Option<T>> {
    if let Ok(received) = timeout_at(time, &mut receiver).await {
        return Some(received.ok());
    }
    // Closing first, so that a value is either taken here or handed back to its sender.
    receiver.close();
    receiver.try_recv().ok().map(Some)
}
