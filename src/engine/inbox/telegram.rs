//! Takes Telegram's updates, by long polling or from its webhook. An update is confirmed to
//! Telegram only once its text is committed, and only one copy polls at a time.

use std::{sync::Arc, time::Duration};

use chrono::{DateTime, Utc};
use tokio::time::{sleep, timeout};
use uuid::Uuid;

use super::{Arrival, arrivals};
use crate::{
    channels::{
        SendError,
        telegram::{Telegram, Update},
    },
    engine::{command::COMMANDS, services::Services},
};

/// How long the right to poll stays with a copy that has gone silent.
const LEASE: Duration = Duration::from_secs(10);
const RENEW_EVERY: Duration = Duration::from_secs(3);
const AFTER_FAILURE: Duration = Duration::from_secs(3);
const AFTER_REFUSAL: Duration = Duration::from_secs(60);
/// Keeps a server that answers polls at once from being asked in a tight loop.
const AFTER_NOTHING: Duration = Duration::from_millis(200);
const TAP_TIMEOUT: Duration = Duration::from_secs(3);

/// Runs until the future is dropped, or until Telegram has been told of the webhook.
pub async fn keep_listening(services: Arc<Services>) {
    let Some(telegram) = &services.channels.telegram else { return };
    let public_url = services.config.public_url.as_ref();
    let menu = menu();
    let announcing = async {
        insist("set how updates arrive", || telegram.choose_delivery(public_url)).await;
        insist("set the command menu", || telegram.set_menu(&menu)).await;
    };
    match (telegram.uses_webhook(), public_url) {
        (true, Some(_)) => return announcing.await,
        (true, None) => tracing::warn!("polling Telegram, since its webhook needs PUBLIC_URL"),
        (false, _) => {}
    }
    tokio::join!(announcing, take_turns(&services, telegram));
}

/// Accepts one update. What was sent before `listening_since` has been waiting for us.
pub async fn take(
    services: &Arc<Services>,
    telegram: &Telegram,
    update: &Update,
    listening_since: DateTime<Utc>,
) -> anyhow::Result<()> {
    if let Some(inbound) = update.inbound() {
        let waited = inbound.sent_at.is_some_and(|sent_at| sent_at < listening_since);
        let arrival = if waited { Arrival::Backlog } else { Arrival::Update };
        super::receive(services, &inbound, arrival).await?;
    }
    // If this fails, a button spins a little longer.
    timeout(TAP_TIMEOUT, telegram.acknowledge(update)).await.ok();
    Ok(())
}

/// Every command as Telegram spells it, with its summary.
fn menu() -> Vec<(String, String)> {
    let about = COMMANDS.iter().map(|command| command.about());
    about.map(|about| (about.name.replace([' ', '-'], "_"), about.summary.to_owned())).collect()
}

async fn insist<F: Future<Output = Result<(), SendError>>>(what: &str, call: impl Fn() -> F) {
    while let Err(error) = call().await {
        tracing::warn!("cannot {what} on Telegram: {error}");
        if !error.is_passing() {
            return;
        }
        sleep(AFTER_FAILURE).await;
    }
}

/// Polls whenever this copy holds the lease.
async fn take_turns(services: &Arc<Services>, telegram: &Telegram) {
    let holder = Uuid::new_v4();
    let holds = || async move {
        let hold = async {
            arrivals::hold_poller(&mut *services.conn().await?, holder, LEASE.as_secs_f64()).await
        };
        matches!(timeout(RENEW_EVERY, hold).await, Ok(Ok(true)))
    };
    loop {
        if holds().await {
            let renewing = async {
                sleep(RENEW_EVERY).await;
                while holds().await {
                    sleep(RENEW_EVERY).await;
                }
            };
            tokio::select! {
                () = renewing => {}
                () = poll(services, telegram) => {}
            }
        }
        sleep(RENEW_EVERY).await;
    }
}

/// Starts from whatever no poller has confirmed. Any of it that was committed is known by its id.
async fn poll(services: &Arc<Services>, telegram: &Telegram) {
    let (mut offset, mut listening_since) = (None, services.clock.now());
    loop {
        let taken = match telegram.updates(offset).await {
            Ok(updates) if updates.is_empty() => {
                sleep(AFTER_NOTHING).await;
                continue;
            }
            Ok(updates) => {
                let taking = async {
                    for update in &updates {
                        take(services, telegram, update, listening_since).await?;
                        offset = Some(update.id.saturating_add(1));
                    }
                    anyhow::Ok(())
                };
                taking.await.map_err(|error| (error, AFTER_FAILURE))
            }
            Err(error) if error.is_passing() => Err((error.into(), AFTER_FAILURE)),
            Err(error) => Err((error.into(), AFTER_REFUSAL)),
        };
        if let Err((error, pause)) = taken {
            tracing::warn!("cannot take updates from Telegram: {error:#}");
            sleep(pause).await;
            listening_since = services.clock.now();
        }
    }
}
