//! Stores a message of ours as the parts that its channel takes. Lock the person's row first.

use super::{NewMessage, Part, review, tag};
use crate::{
    channels,
    domain::{Address, Channel, MessageId, MessageKind, PartId, PersonId},
    queue::{self, Job},
    store::{
        Conn, delivery, messages,
        outbox::{self, NewPart},
        threads,
    },
    telemetry,
};

/// Queues a message, to be sent once the transaction commits.
pub async fn post(conn: &mut Conn, message: &NewMessage<'_>) -> sqlx::Result<()> {
    let (id, bodies) = store(conn, message).await?;
    queue_all(conn, message, id, &bodies).await
}

/// Stores a message that the caller will return in its webhook's response. Only the queue keeps
/// order, so one that has several parts or would overtake an earlier answer is queued instead.
pub async fn post_inline(conn: &mut Conn, message: &NewMessage<'_>) -> sqlx::Result<Vec<Part>> {
    let (id, bodies) = store(conn, message).await?;
    // A lost acknowledgement is not worth sending late.
    let review_at = review::first_at(message.address, message.sent_at)
        .filter(|_| message.kind != MessageKind::Acknowledgement);
    if let [body] = &bodies[..]
        && let Some(id) =
            outbox::insert_inline(conn, &new_part(id, message.address, body), review_at).await?
    {
        telemetry::delivery(message.address.channel(), "inline");
        return Ok(vec![Part { id, body: body.clone() }]);
    }
    queue_all(conn, message, id, &bodies).await.map(|()| Vec::new())
}

/// Queues an inline part that did not reach the provider.
pub async fn resend(
    conn: &mut Conn,
    person: PersonId,
    to: &Address,
    part: PartId,
) -> sqlx::Result<()> {
    if delivery::requeue(conn, part).await? {
        enqueue(conn, person, to, part).await?;
    }
    Ok(())
}

/// Stores the message, and returns the bodies of its parts.
async fn store(
    conn: &mut Conn,
    message: &NewMessage<'_>,
) -> sqlx::Result<(MessageId, Vec<String>)> {
    let id = messages::insert(conn, message, None).await?;
    let tag = threads::tag(conn, message.thread).await?.map(tag::of).unwrap_or_default();
    Ok((id, tag::lead(&tag, channels::render(&message.text.body, message.address.channel()))))
}

async fn queue_all(
    conn: &mut Conn,
    message: &NewMessage<'_>,
    id: MessageId,
    bodies: &[String],
) -> sqlx::Result<()> {
    for body in bodies {
        queue(conn, message.person, &new_part(id, message.address, body)).await?;
    }
    Ok(())
}

pub(super) fn new_part<'a>(message: MessageId, to: &'a Address, body: &'a str) -> NewPart<'a> {
    let segments = if to.channel() == Channel::Sms { channels::segments(body) } else { 0 };
    let segments = segments.try_into().unwrap_or(i32::MAX);
    NewPart { message, to, body, segments, template: false, replaces: None }
}

pub(super) async fn queue(
    conn: &mut Conn,
    person: PersonId,
    part: &NewPart<'_>,
) -> sqlx::Result<()> {
    let id = outbox::insert_waiting(conn, part).await?;
    enqueue(conn, person, part.to, id).await
}

async fn enqueue(
    conn: &mut Conn,
    person: PersonId,
    to: &Address,
    part: PartId,
) -> sqlx::Result<()> {
    let recipient = format!("{}:{person}", to.channel().name());
    queue::enqueue(conn, Job::Deliver { person, part }, &recipient).await.map(drop)
}
