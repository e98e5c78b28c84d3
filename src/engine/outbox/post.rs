//! Stores messages of ours as the parts that their channels take. Lock the people's rows first.

use chrono::{DateTime, Utc};

use super::{
    delivery, late,
    parts::{self, Charge, NewPart, Part, PartState, Routing, TextCost},
    private_links, review, tag,
};
use crate::{
    base::{Address, MessageId, MessageKind, PartId, PersonId, TextPrices, telemetry},
    channels,
    db::{
        Conn,
        queue::{NewJob, jobs},
    },
    engine::{
        budget,
        conversation::{NewMessage, Row, messages},
        jobs::Job,
    },
};

pub struct Posting<'a> {
    pub message: NewMessage<'a>,
    /// Whether the caller would return it in its webhook's response. Only the queue keeps order, so
    /// one that has several parts or would overtake an earlier answer is queued all the same.
    pub inline: bool,
}

/// What sets a reminder's text apart from other messages.
#[derive(Clone, Copy, Default)]
pub struct Terms {
    /// Who pays, if not the recipient.
    pub payer: Option<PersonId>,
    /// When it was due. It says so if it is sent late.
    pub due_at: Option<DateTime<Utc>>,
}

impl Terms {
    pub fn paid_by(payer: PersonId, recipient: PersonId) -> Self {
        Self { payer: (payer != recipient).then_some(payer), due_at: None }
    }
}

/// Queues a message, to be sent once the transaction commits.
pub async fn post(conn: &mut Conn, message: &NewMessage<'_>) -> sqlx::Result<()> {
    post_all(conn, &[Posting { message: *message, inline: false }]).await.map(drop)
}

/// As [`post`], for a message that someone else pays for or that has a time to keep.
pub async fn post_on(conn: &mut Conn, message: &NewMessage<'_>, terms: Terms) -> sqlx::Result<()> {
    post_all_on(conn, &[Posting { message: *message, inline: false }], terms).await.map(drop)
}

/// Returns, for each message, the part for the webhook's response. Every other part is queued.
pub async fn post_all(
    conn: &mut Conn,
    postings: &[Posting<'_>],
) -> sqlx::Result<Vec<Option<Part>>> {
    post_all_on(conn, postings, Terms::default()).await
}

async fn post_all_on(
    conn: &mut Conn,
    postings: &[Posting<'_>],
    terms: Terms,
) -> sqlx::Result<Vec<Option<Part>>> {
    if postings.is_empty() {
        return Ok(Vec::new());
    }
    let texts = private_links::checked(conn, postings).await?;
    let postings = private_links::with_texts(postings, &texts);
    let messages: Vec<_> = postings.iter().map(|posting| posting.message).collect();
    let rows: Vec<_> = messages.iter().map(|&message| Row { message, provider_id: None }).collect();
    let ways = parts::ways(conn, &messages).await?;
    let ids = messages::insert(conn, &rows).await?;

    let (mut parts, mut charges) = (Vec::new(), Vec::new());
    for ((posting, &id), way) in postings.iter().zip(&ids).zip(ways) {
        let own = parts_of(posting, id, &way, terms);
        // The webhook's response hands an inline part over. Any other is charged once it is sent.
        for part in own.iter().filter(|part| part.state == PartState::Inline) {
            let (TextCost { segments, cost }, day) =
                (part.cost, posting.message.sent_at.date_naive());
            charges.push(Charge { payer: part.person, day, segments, cost });
        }
        parts.extend(own);
    }
    let stored = store(conn, &parts).await?;
    budget::charge(conn, &charges).await?;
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

fn parts_of<'a>(
    posting: &Posting<'a>,
    id: MessageId,
    way: &Routing,
    terms: Terms,
) -> Vec<NewPart<'a>> {
    let NewMessage { person, kind, address, text, sent_at, .. } = posting.message;
    let tag = way.tag.map(tag::of).unwrap_or_default();
    let bodies = tag::lead(&tag, channels::render(&text.body, address.channel()));
    let part = |body| NewPart {
        payer: terms.payer,
        ..waiting_part(person, id, address, body, way.prices)
    };
    let mut parts: Vec<_> = bodies.into_iter().map(part).collect();
    if let Some(first) = parts.first_mut().filter(|_| !late::is_marked(&text.body)) {
        first.due_at = terms.due_at.or(way.scheduled_at.filter(|_| kind == MessageKind::Answer));
    }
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
    prices: TextPrices,
) -> NewPart<'_> {
    NewPart {
        person,
        message,
        to,
        cost: budget::text_cost(prices, to.channel(), &body),
        body,
        payer: None,
        due_at: None,
        template: false,
        replaces: None,
        state: PartState::Waiting,
        review_at: None,
    }
}

/// Stores parts, and queues those that are waiting.
pub(super) async fn store(conn: &mut Conn, parts: &[NewPart<'_>]) -> sqlx::Result<Vec<PartId>> {
    let ids = parts::insert(conn, parts).await?;
    let waiting = parts.iter().zip(&ids).filter(|(part, _)| part.state == PartState::Waiting);
    let jobs: Vec<_> = waiting.map(|(part, &id)| delivery_of(part.person, part.to, id)).collect();
    jobs::send(conn, &jobs).await?;
    Ok(ids)
}

fn delivery_of(person: PersonId, to: &Address, part: PartId) -> NewJob {
    Job::Deliver { person, part }.behind(format!("{}:{person}", to.channel().name()))
}
