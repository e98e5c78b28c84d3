//! Sends one queued part. When it is unclear whether a send went through, the provider is asked
//! before the part is sent again.

use std::time::Duration;

use super::{
    delivery::{self, Delivery},
    fallback, late,
    parts::{self, PartState},
    reports, trace,
};
use crate::{
    base::{Channel, PartId, Person},
    channels::{Failure, Obstacle, Outgoing, SendError, Transport},
    db::queue::Lease,
    engine::{
        budget::{self, budgets},
        conversation::TimedMessage,
        services::Services,
    },
};

pub const SENDS_AT_ONCE: usize = 64;

/// A waiting part holds up the recipient's later ones, so the wait stays short.
const LONGEST_BACKOFF: Duration = Duration::from_secs(60);
/// About a day at the longest backoff.
const MAX_ATTEMPTS: i32 = 1440;
/// After this many attempts with the provider's log unreadable, resend and risk a duplicate.
const PATIENCE_WITH_THE_LOG: i32 = 5;

/// The provider's id for the part, where it has one.
type Outcome = Result<Option<String>, SendError>;

pub async fn deliver(services: &Services, id: PartId, lease: Lease) -> anyhow::Result<()> {
    let _turn = services.sending.acquire().await?;
    let found = delivery::find(&mut *services.conn().await?, id).await?;
    let unsent = |part: &Delivery| matches!(part.state, PartState::Waiting | PartState::Sending);
    let Some(part) = found.filter(unsent) else { return Ok(services.discard(&lease).await?) };
    let outcome = match transport(services, &part) {
        Ok(Some(transport)) => send(services, transport, &part, &lease).await?,
        // A local client collects its parts from the table.
        Ok(None) => Ok(None),
        Err(error) => Err(error),
    };
    let ((mut tx, _), now) = (services.lock_for(&lease, part.person).await?, services.clock.now());
    match outcome {
        Ok(provider_id) => {
            trace::sent(&part);
            reports::record_sent(&mut tx, &part, provider_id.as_deref(), now).await?;
            lease.finish(&mut tx).await?;
        }
        Err(error) if let Some((state, delay)) = retry_of(&error, &part) => {
            trace::held_up(&part, &error);
            delivery::mark_error(&mut tx, id, state, &error).await?;
            lease.postpone(&mut tx, delay).await?;
        }
        Err(error) => {
            fallback::fail(&mut tx, &services.channels, &part, &error, now).await?;
            lease.finish(&mut tx).await?;
        }
    }
    Ok(tx.commit().await?)
}

/// The transport for a part, unless it is known already that sending it would fail.
fn transport<'a>(
    services: &'a Services,
    part: &Delivery,
) -> Result<Option<&'a dyn Transport>, SendError> {
    let (channel, now) = (part.to.channel(), services.clock.now());
    let elsewhere = |why: String| Err(SendError::new(Failure::OtherChannel, why));
    let has_closed = |window| part.last_heard_at.is_none_or(|at| now - at > window);
    let is_too_late = !part.template && channel.capabilities().reply_window.is_some_and(has_closed);
    match services.channels.transport(channel) {
        _ if !part.is_theirs => elsewhere("The address is no longer this person's.".into()),
        None if channel == Channel::Local => Ok(None),
        None => elsewhere(format!("The {} channel is not configured.", channel.name())),
        Some(transport) if part.opted_out => Err(transport.refusal(Obstacle::OptedOut)),
        Some(transport) if is_too_late => Err(transport.refusal(Obstacle::WindowClosed)),
        transport => Ok(transport),
    }
}

async fn send(
    services: &Services,
    transport: &dyn Transport,
    part: &Delivery,
    lease: &Lease,
) -> anyhow::Result<Outcome> {
    let (mut tx, person) = services.lock_for(lease, part.person).await?;
    if !delivery::begin_attempt(&mut tx, part.id).await? {
        return Ok(Ok(None));
    }
    tx.commit().await?;
    let outgoing = Outgoing {
        template: part.template,
        buttons: buttons(services, &person, part),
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
        let mut conn = services.conn().await?;
        if let Some(provider_id) = delivery::first_unaccounted(&mut conn, &alike).await? {
            return Ok(Ok(Some(provider_id)));
        }
    }
    // Change the body only now, as the log search above needs the earlier attempt's body.
    let outgoing = match Box::pin(mark_if_late(services, part, lease)).await? {
        Some(body) => Outgoing { body, ..outgoing },
        None => outgoing,
    };
    Ok(transport.send(&outgoing).await.map(|sent| Some(sent.provider_id)))
}

/// The answers that a part invites. A button only texts its label, so it can do nothing that typing
/// could not.
fn buttons(services: &Services, person: &Person, part: &Delivery) -> Vec<Vec<String>> {
    let timed = TimedMessage::of(&services.abilities().timed_messages, part.kind);
    let rows = timed.map(|it| (it.buttons)(person)).into_iter();
    rows.chain(part.codes.iter().map(|it| vec![format!("OK {it}"), format!("NO {it}")])).collect()
}

/// Stores and returns a new body for a part that has become late while it waited.
async fn mark_if_late(
    services: &Services,
    part: &Delivery,
    lease: &Lease,
) -> anyhow::Result<Option<String>> {
    let now = services.clock.now();
    let timed = TimedMessage::of(&services.abilities().timed_messages, part.kind);
    let Some(due) = late::overdue(timed, part, now) else { return Ok(None) };
    let (mut tx, person) = services.lock_for(lease, part.person).await?;
    let body = late::marked(timed, part, due, &person);
    let prices = budgets::text_prices(&mut tx).await?;
    let cost = budget::text_cost(prices, part.to.channel(), &body);
    parts::set_late_body(&mut tx, part.id, &body, cost).await?;
    tx.commit().await?;
    Ok(Some(body))
}

/// The state in which to wait, and for how long. `None` gives up.
fn retry_of(error: &SendError, part: &Delivery) -> Option<(PartState, Duration)> {
    let backoff = Duration::from_millis(500 << part.attempts.clamp(0, 7));
    let (state, delay) = match error.kind {
        _ if part.attempts >= MAX_ATTEMPTS => return None,
        // Stay in `Sending` if an earlier attempt may have been sent, though this one failed.
        Failure::Retry { after } => (part.state, after.unwrap_or(backoff).max(backoff)),
        Failure::Unclear => (PartState::Sending, backoff),
        Failure::GiveUp
        | Failure::OptedOut
        | Failure::WindowClosed
        | Failure::TooLong
        | Failure::OtherChannel => return None,
    };
    Some((state, delay.min(LONGEST_BACKOFF)))
}
