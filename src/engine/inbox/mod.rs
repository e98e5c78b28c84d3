//! Takes a text from any channel through to its answer. Once [`receive`] has returned, the text
//! is either committed with a job that will answer it, or was turned away.

mod accept;
mod answered_elsewhere;
mod arrivals;
mod attachments;
mod attend;
mod auto_reply;
mod burst;
pub mod catch_up;
mod intake;
mod overtake;
mod rate;
mod route;
mod sender;
pub mod senders;
mod submit;
pub mod telegram;
mod waiting;
mod webhook_reply;

use std::{convert::Infallible, future::pending, sync::Arc, time::Duration};

use anyhow::Context;
use tokio::{
    sync::oneshot,
    time::{sleep, timeout},
};

use self::{
    accept::{Accepted, Incoming},
    webhook_reply::WebhookReply,
};
use crate::{
    base::{Address, Channel, RunKind},
    channels::Inbound,
    engine::{outbox::Part, services::Services},
};

pub use attend::resume;
pub use overtake::overtake;
pub use submit::submit;

/// Longer than this, and the database is taken to be down.
const ACCEPT_WITHIN: Duration = Duration::from_secs(3);
/// The longest that a command holds up the texts which came with it.
const COMMAND_WITHIN: Duration = Duration::from_secs(3);

/// How a text reached us.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// By a webhook whose response can carry the reply.
    Webhook,
    /// As it was sent, but with no way back other than the outbox.
    Update,
    /// Late, together with others that piled up, which is no fault of the sender's pace.
    Backlog,
    /// Too late to act on: it is very old, or may have been answered before a restore.
    Expired,
    /// From the operator's own tools, which neither the allowlist nor the rate limit concerns.
    Operator,
}

/// Returns the reply for the webhook's response. An error means that the text may not be stored.
pub async fn receive(
    services: &Arc<Services>,
    inbound: &Inbound,
    arrival: Arrival,
) -> anyhow::Result<Vec<Part>> {
    let (line, listener) = WebhookReply::open(arrival, services.config.classifier_deadline);
    let incoming = Incoming { services: services.clone(), inbound: inbound.clone(), arrival };
    let accepting = timeout(ACCEPT_WITHIN, services.batches.submit(incoming));
    match accepting.await.context("the database did not answer")?? {
        Accepted::Settled(reply) => Ok(reply),
        Accepted::Opened(subject, claim) => {
            let run = &subject.run;
            tracing::info!(run = %run.id, person = %run.person, "accepted a text");
            let Some(claim) = claim else { return Ok(Vec::new()) };
            // Texts that come in a batch are routed one after another, and what a command does
            // can decide where the next one goes, as with "/new agent" and then "@agent1 hi".
            let goes_first = run.kind == RunKind::Command
                && matches!(arrival, Arrival::Update | Arrival::Backlog);
            let (working, ended) = oneshot::channel::<Infallible>();
            let typing =
                keep_typing(services.clone(), run.address.clone(), inbound.provider_id.clone());
            let attending = |lease| attend::first(services.clone(), *subject, lease, line);
            services.queue.work_on(claim, |lease| {
                let attending = Box::pin(attending(lease));
                Box::pin(async move {
                    let _working = working;
                    tokio::select! {
                        ended = attending => ended,
                        never = typing => match never {},
                    }
                })
            });
            if goes_first {
                timeout(COMMAND_WITHIN, ended).await.ok();
            }
            Ok(listener.reply().await)
        }
    }
}

/// Shows that the text `provider_id` is being worked on, for as long as the future lives.
async fn keep_typing(services: Arc<Services>, to: Address, provider_id: String) -> Infallible {
    // Each a little less than the indicator lasts.
    let every = match to.channel() {
        Channel::WhatsApp => Duration::from_secs(22),
        Channel::Telegram => Duration::from_secs(4),
        Channel::Sms | Channel::Local => return pending().await,
    };
    if let Some(transport) = services.channels.transport(to.channel()) {
        while transport.show_typing(&to, &provider_id).await.is_ok() {
            sleep(every).await;
        }
    }
    pending().await
}
