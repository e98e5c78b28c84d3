//! Takes a text from any channel through to its answer. Once [`receive`] has returned, the text
//! is either committed with a job that will answer it, or was turned away.

mod accept;
mod attend;
mod burst;
mod line;
mod rate;
mod route;

use std::{sync::Arc, time::Duration};

use accept::Accepted;
use anyhow::Context;
pub use attend::resume;
use line::Line;
use tokio::time::timeout;

use crate::{channels::Inbound, outbox::Part, services::Services};

/// Longer than this, and the database is taken to be down.
const ACCEPT_WITHIN: Duration = Duration::from_secs(3);

/// How a text reached us.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// By a webhook whose response can carry the reply.
    Webhook,
    /// From the operator's own tools, which neither the allowlist nor the rate limit concerns.
    Operator,
}

/// Returns the reply for the webhook's response. An error means that the text may not be stored.
pub async fn receive(
    services: &Arc<Services>,
    inbound: &Inbound,
    arrival: Arrival,
) -> anyhow::Result<Vec<Part>> {
    let (line, listener) = Line::open(arrival, services.config.classifier_deadline);
    let accepting = timeout(ACCEPT_WITHIN, accept::accept(services, inbound, arrival));
    match accepting.await.context("the database did not answer")?? {
        Accepted::Settled(reply) => Ok(reply),
        Accepted::Ours(run, claim) => {
            let attending = |lease| attend::first(services.clone(), run, lease, line);
            services.queue.work_on(claim, |lease| Box::pin(attending(lease)));
            Ok(listener.reply().await)
        }
    }
}
