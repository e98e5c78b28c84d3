//! The one entrance for texts from every channel.

use std::{convert::Infallible, future::pending, sync::Arc, time::Duration};

use anyhow::Context;
use async_trait::async_trait;
use chrono::{DateTime, Utc};
use sqlx::PgPool;
use tokio::{
    sync::oneshot,
    time::{sleep, timeout},
};

use super::{
    accept::{self, Accepted},
    attend,
    incoming::{Arrival, Incoming},
    webhook_reply::WebhookReply,
};
use crate::{
    base::{Address, RunKind, Words},
    channels::{Inbound, Inbox},
    engine::{outbox::InlinePart, services::Services},
};

/// Longer than this, and the database is taken to be down.
const ACCEPT_WITHIN: Duration = Duration::from_secs(3);
/// The longest that a command holds up the texts which came with it.
const COMMAND_WITHIN: Duration = Duration::from_secs(3);

/// Returns the reply for the webhook's response. An error means that the text may not be stored,
/// or that its reply could not be fetched.
pub async fn receive(
    services: &Arc<Services>,
    inbound: &Inbound,
    arrival: Arrival,
) -> anyhow::Result<Vec<InlinePart>> {
    let (webhook, listener) = WebhookReply::open(arrival, services.config.classifier_deadline);
    let incoming = Incoming { services: services.clone(), inbound: inbound.clone(), arrival };
    let accepting = timeout(ACCEPT_WITHIN, accept::store(incoming));
    match accepting.await.context("the database did not answer")?? {
        Accepted::Settled(reply) => Ok(reply),
        Accepted::Opened(subject, claim) => {
            let (run, person) = (&subject.run, subject.run.person);
            tracing::info!(run = %run.id, %person, "accepted a text");
            let Some(claim) = claim else { return Ok(Vec::new()) };
            // Texts that come in a batch are routed one after another, and what a command does
            // can decide where the next one goes, as with "/new agent" and then "@agent1 hi".
            let goes_first = run.kind == RunKind::Command
                && matches!(arrival, Arrival::Update | Arrival::Backlog);
            let (working, ended) = oneshot::channel::<Infallible>();
            let typing =
                keep_typing(services.clone(), run.address.clone(), inbound.provider_id.clone());
            let attending = |lease| attend::first(services.clone(), *subject, lease, webhook);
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
            listener.reply(services, person, &inbound.provider_id).await
        }
    }
}

/// Shows that the text `provider_id` is being worked on, for as long as the future lives.
async fn keep_typing(services: Arc<Services>, to: Address, provider_id: String) -> Infallible {
    if let Some(every) = to.channel().capabilities().typing_every
        && let Some(transport) = services.channels.transport(to.channel())
    {
        while transport.show_typing(&to, &provider_id).await.is_ok() {
            sleep(every).await;
        }
    }
    pending().await
}

#[async_trait]
impl Inbox for Arc<Services> {
    async fn take(&self, text: &Inbound, was_waiting: bool) -> anyhow::Result<()> {
        let arrival = if was_waiting { Arrival::Backlog } else { Arrival::Update };
        receive(self, text, arrival).await.map(drop)
    }

    fn commands(&self) -> Vec<(&'static str, Words)> {
        let all = self.abilities().commands.iter().map(|command| command.about());
        all.map(|about| (about.name, about.summary)).collect()
    }

    fn now(&self) -> DateTime<Utc> {
        self.clock.now()
    }

    fn pool(&self) -> &PgPool {
        &self.pool
    }
}
