//! Stores a message of ours as the parts that its channel takes. Lock the person's row first.

use super::{NewMessage, Part};
use crate::{
    channels,
    domain::{Address, PartId, PersonId},
    queue::{self, Job},
    store::{
        Conn, messages,
        outbox::{self, PartState},
        threads,
    },
};

/// Queues a message, to be sent once the transaction commits.
pub async fn post(conn: &mut Conn, message: &NewMessage<'_>) -> sqlx::Result<()> {
    for part in store(conn, message, PartState::Waiting).await? {
        enqueue(conn, message.person, message.address, part.id).await?;
    }
    Ok(())
}

/// Stores a message that the caller will return in its webhook's response. One that needs several
/// parts is queued instead, as only the queue keeps parts in order.
pub async fn post_inline(conn: &mut Conn, message: &NewMessage<'_>) -> sqlx::Result<Vec<Part>> {
    let parts = store(conn, message, PartState::Inline).await?;
    if parts.len() > 1 {
        resend(conn, message.person, message.address, &parts).await?;
        return Ok(Vec::new());
    }
    Ok(parts)
}

/// Queues inline parts that did not reach the provider.
pub async fn resend(
    conn: &mut Conn,
    person: PersonId,
    to: &Address,
    parts: &[Part],
) -> sqlx::Result<()> {
    for part in parts {
        outbox::set_state(conn, part.id, PartState::Waiting).await?;
        enqueue(conn, person, to, part.id).await?;
    }
    Ok(())
}

async fn store(
    conn: &mut Conn,
    message: &NewMessage<'_>,
    state: PartState,
) -> sqlx::Result<Vec<Part>> {
    let id = messages::insert(conn, message, None).await?;
    let body = match threads::tag(conn, message.thread).await? {
        Some(number) => format!("[@agent{number}] {}", message.text.body),
        None => message.text.body.clone(),
    };
    let mut parts = Vec::new();
    for body in channels::render(&body, message.address.channel()) {
        parts.push(outbox::insert(conn, id, message.address, body, state).await?);
    }
    Ok(parts)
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
