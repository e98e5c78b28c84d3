//! What follows a failure. The part stays failed, and any further try is a new part that replaces
//! it. An address that refused a message is not turned to again, so the tries come to an end.

use chrono::{DateTime, TimeDelta, Utc};

use super::{
    delivery::{self, Delivery},
    parts::{self, NewPart, PartState},
    post, tag, trace,
};
use crate::{
    base::{Address, PartId, PersonId},
    channels::{self, Channels, Failure, SendError, Transport},
    db::Conn,
    engine::{
        budget::{self, budgets},
        people::{Locked, addresses},
    },
};

/// A text that the carrier dropped is sent once more after this.
const RETRY_AFTER: TimeDelta = TimeDelta::minutes(5);

const WINDOW_WARNING: &str = "Warning: WhatsApp lets me write for only 24 hours after your last \
                              message, and I have no other way to reach you. Message me in the \
                              day before it is due, or /link another address.";

/// Marks a part failed, and tries what is left to try.
pub async fn fail(
    conn: &mut Locked,
    channels: &Channels,
    part: &Delivery,
    error: &SendError,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    if !delivery::mark_error(conn, part.id, PartState::Failed, error).await? {
        return Ok(());
    }
    trace::failed(part, error);
    if let Some(paid) = parts::waive(conn, part.id).await? {
        budget::refund(conn, paid).await?;
    }
    let (tag, words) = tag::split(&part.body);
    match error.kind {
        // Dated by the message, so that a late report cannot undo a START sent since.
        Failure::OptedOut if !part.opted_out && part.is_theirs => {
            addresses::set_consent(conn, part.person, &part.to, false, part.written_at).await
        }
        Failure::Retry { .. } if !part.is_replacement => {
            delivery::set_review(conn, part.id, Some(now + RETRY_AFTER)).await
        }
        Failure::WindowClosed if !part.template && has_template(channels, &part.to) => {
            replace(conn, part, &part.to, tag::lead(tag, channels::template_values(words)), true)
                .await
        }
        Failure::TooLong
            if !part.template
                && let Some(parts) = channels::shorter(words) =>
        {
            replace(conn, part, &part.to, tag::lead(tag, parts), false).await
        }
        Failure::OptedOut => Ok(()),
        // Whatever stops a template, it is no reason to lose what SMS could carry.
        Failure::Unclear | Failure::GiveUp if !part.template => Ok(()),
        _ => {
            let tried = delivery::failed_at(conn, part.message).await?;
            let Some(to) = other_way(conn, channels, part.person, &part.to, &tried).await? else {
                return Ok(());
            };
            let bodies = channels::render(&channels::literal(words), to.channel());
            replace(conn, part, &to, tag::lead(tag, bodies), false).await
        }
    }
}

/// Queues a failed part afresh, to the same address. False if it is not a failed part.
pub async fn send_again(conn: &mut Locked, id: PartId) -> sqlx::Result<bool> {
    let found = delivery::find(conn, id).await?;
    let Some(part) = found.filter(|part| part.state == PartState::Failed) else { return Ok(false) };
    delivery::set_review(conn, id, None).await?;
    replace(conn, &part, &part.to, vec![part.body.clone()], part.template).await.map(|()| true)
}

async fn replace(
    conn: &mut Locked,
    failed: &Delivery,
    to: &Address,
    bodies: Vec<String>,
    template: bool,
) -> sqlx::Result<()> {
    let (prices, mut due_at) = (budgets::text_prices(conn).await?, failed.due_at);
    let part = |body| NewPart {
        payer: failed.payer,
        due_at: due_at.take(),
        template,
        replaces: Some(failed.id),
        ..post::waiting_part(failed.person, failed.message, to, body, prices)
    };
    let parts: Vec<_> = bodies.into_iter().map(part).collect();
    post::store(conn, &parts).await.map(drop)
}

/// A warning for a scheduled text that may miss WhatsApp's reply window and has no fallback.
/// `ahead` is the time until it is last due, or `None` if it repeats.
pub async fn window_warning(
    conn: &mut Conn,
    channels: &Channels,
    person: PersonId,
    to: &Address,
    ahead: Option<TimeDelta>,
) -> sqlx::Result<Option<&'static str>> {
    let window = to.channel().capabilities().reply_window;
    let is_safe = window.is_none_or(|window| ahead.is_some_and(|ahead| ahead <= window))
        || has_template(channels, to)
        || other_way(conn, channels, person, to, &[]).await?.is_some();
    Ok((!is_safe).then_some(WINDOW_WARNING))
}

fn has_template(channels: &Channels, to: &Address) -> bool {
    channels.transport(to.channel()).is_some_and(Transport::has_template)
}

/// SMS to the same phone if `closed` is on WhatsApp, or else the address that they last used.
async fn other_way(
    conn: &mut Conn,
    channels: &Channels,
    person: PersonId,
    closed: &Address,
    tried: &[Address],
) -> sqlx::Result<Option<Address>> {
    let known = addresses::of(conn, person).await?;
    let find = |address: &Address| known.iter().find(|known| known.address == *address);

    let is_open = |to: &Address| {
        let (heard, opted_out) = find(to).map_or((false, false), |it| (it.heard, it.opted_out));
        let transport = channels.transport(to.channel());
        !opted_out && transport.is_some_and(|it| heard || it.can_write_first(to.channel()))
    };
    let same_phone = find(closed).and_then(|known| known.address.twin());
    let mut all = same_phone.into_iter().chain(known.iter().map(|known| known.address.clone()));
    Ok(all.find(|to| to != closed && !tried.contains(to) && is_open(to)))
}
