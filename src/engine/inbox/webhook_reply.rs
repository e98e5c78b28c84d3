//! The way back to a webhook that is waiting for its reply. The first thing said while it is open
//! goes in the webhook's response; everything else goes through the outbox.

use std::time::Duration;

use tokio::{
    sync::oneshot,
    time::{Instant, timeout_at},
};

use super::incoming::Arrival;
use crate::{
    base::{MessageKind, Text},
    engine::{
        conversation::Notes,
        outbox::{self, InlinePart},
        run::{Statement, Work},
    },
};

/// A provider hangs up after 15 seconds.
const LONGEST_WAIT: Duration = Duration::from_secs(12);
/// Time to store the acknowledgement after the last moment for an answer.
const GRACE: Duration = Duration::from_millis(800);

#[derive(Default)]
pub struct WebhookReply {
    reply: Option<oneshot::Sender<Vec<InlinePart>>>,
    /// When the webhook began to wait.
    pub opened_at: Option<Instant>,
    /// Work that has not ended by then is acknowledged instead.
    pub last_moment: Option<Instant>,
}

pub struct Listener {
    reply: oneshot::Receiver<Vec<InlinePart>>,
    until: Instant,
}

impl WebhookReply {
    pub fn open(arrival: Arrival, classifier_deadline: Duration) -> (Self, Listener) {
        let (sender, reply) = oneshot::channel();
        let now = Instant::now();
        let last_moment = now + classifier_deadline.min(LONGEST_WAIT);
        let webhook = match arrival {
            Arrival::Webhook => {
                Self { reply: Some(sender), opened_at: Some(now), last_moment: Some(last_moment) }
            }
            _ => Self::default(),
        };
        (webhook, Listener { reply, until: last_moment + GRACE })
    }

    pub fn is_open(&self) -> bool {
        self.reply.as_ref().is_some_and(|sender| !sender.is_closed())
    }

    pub fn statement(&self, work: &Work, kind: MessageKind, text: Text, notes: Notes) -> Statement {
        let (text, at) = (work.harmless(text), work.services.clock.now());
        Statement { kind, text, notes, at, inline: self.is_open() }
    }

    /// Ends the webhook's wait, once what was said is committed. Returns the part if the webhook
    /// has gone meanwhile.
    pub fn hand_over(&mut self, part: Option<InlinePart>) -> Option<InlinePart> {
        self.reply.take()?.send(Vec::from_iter(part)).err()?.pop()
    }
}

/// Queues a part that missed its webhook.
pub async fn send_late(work: &Work, part: InlinePart) -> sqlx::Result<()> {
    let (mut tx, _) = work.services.lock(work.run.person).await?;
    outbox::resend(&mut tx, work.run.person, &work.run.address, part.id).await?;
    tx.commit().await
}

impl Listener {
    /// Empty if nothing was said in time.
    pub async fn reply(mut self) -> Vec<InlinePart> {
        if let Ok(reply) = timeout_at(self.until, &mut self.reply).await {
            return reply.unwrap_or_default();
        }
        // Closing first, so that a reply is either taken here or handed back to its sender.
        self.reply.close();
        self.reply.try_recv().unwrap_or_default()
    }
}
