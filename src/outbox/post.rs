//! Stores messages of ours as the parts that their channels take. Lock the people's rows first.

use super::{NewMessage, Part, review, tag};
use crate::{
    channels,
    domain::{Address, Channel, MessageId, MessageKind, PartId, PersonId},
    queue::Job,
    store::{
        Conn, delivery,
        jobs::{self, NewJob},
        messages::{self, Row},
        outbox::{self, NewPart, PartState, Way},
    },
    telemetry,
};

pub struct Posting<'a> {
    pub message: NewMessage<'a>,
    /// Whether the caller would return it in its webhook's response. Only the queue keeps order, so
    /// one that has several parts or would overtake an earlier answer is queued all the same.
    pub inline: bool,
}

/// Queues a message, to be sent once the transaction commits.
pub async fn post(conn: &mut Conn, message: &NewMessage<'_>) -> sqlx::Result<()> {
    post_all(conn, &[Posting { message: *message, inline: false }]).await.map(drop)
}

/// Returns, for each message, the part for the webhook's response. Every other part is queued.
pub async fn post_all(
    conn: &mut Conn,
    postings: &[Posting<'_>],
) -> sqlx::Result<Vec<Option<Part>>> {
    if postings.is_empty() {
        return Ok(Vec::new());
    }
    let messages: Vec<_> = postings.iter().map(|posting| posting.message).collect();
    let rows: Vec<_> = messages.iter().map(|&message| Row { message, provider_id: None }).collect();
    let ways = outbox::ways(conn, &messages).await?;
    let ids = messages::insert(conn, &rows).await?;

    let each = postings.iter().zip(&ids).zip(ways);
    let parts: Vec<_> = each.flat_map(|((posting, &id), way)| parts(posting, id, &way)).collect();
    let stored = store(conn, &parts).await?;
    let inline = |message: &MessageId| {
        let mut parts = parts.iter().zip(&stored);
        let (part, &id) =
            parts.find(|(part, _)| part.message == *message && part.state == PartState::Inline)?;
        telemetry::delivery(part.to.channel(), "inline");
        Some(Part { id, body: part.body.clone() })
    };
    Ok(ids.iter().map(inline).collect())
}

/// Queues an inline part that did not reach the provider.
pub async fn resend(
    conn: &mut Conn,
    person: PersonId,
    to: &Address,
    part: PartId,
) -> sqlx::Result<()> {
    if delivery::requeue(conn, part).await? {
        jobs::send(conn, &[delivery_of(person, to, part)]).await?;
    }
    Ok(())
}

fn parts<'a>(posting: &Posting<'a>, id: MessageId, way: &Way) -> Vec<NewPart<'a>> {
    let NewMessage { person, kind, address, text, sent_at, .. } = posting.message;
    let tag = way.tag.map(tag::of).unwrap_or_default();
    let bodies = tag::lead(&tag, channels::render(&text.body, address.channel()));
    let mut parts: Vec<_> =
        bodies.into_iter().map(|body| waiting_part(person, id, address, body)).collect();
    if let ([only], true) = (&mut parts[..], posting.inline && !way.is_behind) {
        only.state = PartState::Inline;
        // A lost acknowledgement is not worth sending late.
        only.review_at =
            review::first_at(address, sent_at).filter(|_| kind != MessageKind::Acknowledgement);
    }
    parts
}

pub(super) fn waiting_part(
    person: PersonId,
    message: MessageId,
    to: &Address,
    body: String,
) -> NewPart<'_> {
    let segments = if to.channel() == Channel::Sms { channels::segments(&body) } else { 0 };
    NewPart {
        person,
        message,
        to,
        body,
        segments: segments.try_into().unwrap_or(i32::MAX),
        template: false,
        replaces: None,
        state: PartState::Waiting,
        review_at: None,
    }
}

/// Stores parts, and queues those that are waiting.
pub(super) async fn store(conn: &mut Conn, parts: &[NewPart<'_>]) -> sqlx::Result<Vec<PartId>> {
    let ids = outbox::insert(conn, parts).await?;
    let waiting = parts.iter().zip(&ids).filter(|(part, _)| part.state == PartState::Waiting);
    let jobs: Vec<_> = waiting.map(|(part, &id)| delivery_of(part.person, part.to, id)).collect();
    jobs::send(conn, &jobs).await?;
    Ok(ids)
}

fn delivery_of(person: PersonId, to: &Address, part: PartId) -> NewJob {
    Job::Deliver { person, part }.behind(format!("{}:{person}", to.channel().name()))
}
