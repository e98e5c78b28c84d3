//! The way back to a webhook that is waiting for its reply. The first thing said while it is open
//! goes in the webhook's response; everything else goes through the outbox.

use std::time::Duration;

use tokio::{
    sync::oneshot,
    time::{Instant, timeout_at},
};

use super::Arrival;
use crate::{
    domain::{MessageKind, Text},
    outbox::{self, NewMessage, Part},
    store::{Transaction, people},
    tools::Work,
};

/// Twilio hangs up after 15 seconds.
const LONGEST_WAIT: Duration = Duration::from_secs(12);
/// Time to store the acknowledgement after the classifier's deadline.
const GRACE: Duration = Duration::from_millis(800);

#[derive(Default)]
pub struct Line(Option<oneshot::Sender<Vec<Part>>>);

pub struct Listener {
    reply: oneshot::Receiver<Vec<Part>>,
    until: Instant,
}

/// A message that is stored in a transaction which has yet to commit.
#[must_use = "a message for the webhook is lost unless it is handed over"]
pub struct Said(Option<(oneshot::Sender<Vec<Part>>, Vec<Part>)>);

impl Line {
    pub fn open(arrival: Arrival, classifier_deadline: Duration) -> (Self, Listener) {
        let (sender, reply) = oneshot::channel();
        let until = Instant::now() + classifier_deadline.min(LONGEST_WAIT) + GRACE;
        (Self((arrival == Arrival::Webhook).then_some(sender)), Listener { reply, until })
    }

    pub fn is_open(&self) -> bool {
        self.0.as_ref().is_some_and(|sender| !sender.is_closed())
    }

    pub async fn say(
        &mut self,
        tx: &mut Transaction,
        work: &Work,
        kind: MessageKind,
        text: Text,
    ) -> sqlx::Result<Said> {
        let text = work.services.harmless(text);
        let message = NewMessage::of_run(&work.run, kind, &text, work.services.clock.now());
        match self.0.take().filter(|sender| !sender.is_closed()) {
            Some(sender) => Ok(Said(Some((sender, outbox::post_inline(tx, &message).await?)))),
            None => outbox::post(tx, &message).await.map(|()| Said(None)),
        }
    }
}

impl Said {
    /// Call once the message is committed. If the webhook has gone meanwhile, it is queued.
    pub async fn hand_over(self, work: &Work) -> anyhow::Result<()> {
        let Some(Err(parts)) = self.0.map(|(sender, parts)| sender.send(parts)) else {
            return Ok(());
        };
        let mut tx = work.services.pool.begin().await?;
        people::lock(&mut tx, work.run.person).await?;
        for part in parts {
            outbox::resend(&mut tx, work.run.person, &work.run.address, part.id).await?;
        }
        Ok(tx.commit().await?)
    }
}

impl Listener {
    /// Empty if nothing was said in time.
    pub async fn reply(mut self) -> Vec<Part> {
        if let Ok(reply) = timeout_at(self.until, &mut self.reply).await {
            return reply.unwrap_or_default();
        }
        // Closing first, so that a reply is either taken here or handed back to its sender.
        self.reply.close();
        self.reply.try_recv().unwrap_or_default()
    }
}
