//! The way back to a webhook that is waiting for its reply. The first thing said while it is open
//! goes in the webhook's response; everything else goes through the outbox.

use std::time::Duration;

use anyhow::Context;
use tokio::{
    sync::oneshot,
    time::{Instant, timeout_at},
};

use super::incoming::Arrival;
use crate::engine::{
    outbox::{self, InlinePart},
    run::Work,
};

/// A provider hangs up after 15 seconds.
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
    promised_by: Instant,
    committed_by: Instant,
}

/// How a webhook's wait ended.
pub enum Waited {
    /// Empty if nothing was said in time.
    Reply(Vec<InlinePart>),
    /// The reply's commit failed or went unconfirmed, so only the database knows.
    InDoubt,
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
        let (promised_by, committed_by) = (last_moment + GRACE, now + LONGEST_WAIT + GRACE);
        (webhook, Listener { promise, promised_by, committed_by })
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
    pub async fn wait(self) -> anyhow::Result<Waited> {
        let Some(committed) = receive_by(self.promised_by, self.promise).await.flatten() else {
            return Ok(Waited::Reply(Vec::new()));
        };
        let kept = receive_by(self.committed_by, committed).await;
        Ok(match kept.context("the database did not store the reply in time")? {
            Some(part) => Waited::Reply(Vec::from_iter(part)),
            None => Waited::InDoubt,
        })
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
