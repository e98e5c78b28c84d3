//! Stores messages of ours as the parts that their channels take.

use std::borrow::Cow;

use chrono::{DateTime, TimeDelta, Utc};

use super::{
    delivery,
    parts::{self, Charge, InlinePart, NewPart, PartState, Routing, TextCost},
    posting::Posting,
    private_links, tag,
};
use crate::{
    base::{
        Address, MessageId, MessageKind, PartId, PersonId, Text, TextPrices, locale::Locale,
        telemetry,
    },
    channels,
    db::queue::NewJob,
    engine::{
        budget,
        conversation::{NewMessage, Row, messages},
        jobs::{self, Job},
        people::Locked,
    },
};

/// Well past the 15 seconds for which a provider waits on a webhook and retries it.
const FIRST_REVIEW_AFTER: TimeDelta = TimeDelta::seconds(30);

/// What sets some messages apart from an ordinary reply.
#[derive(Clone, Copy, Default)]
pub struct Terms {
    /// Who pays, if not the recipient.
    pub payer: Option<PersonId>,
    /// When it was due, unless it says so already. It will if it is sent late.
    pub due_at: Option<DateTime<Utc>>,
}

impl Terms {
    pub fn paid_by(payer: PersonId, recipient: PersonId) -> Self {
        Self { payer: (payer != recipient).then_some(payer), due_at: None }
    }
}

/// Queues a message, to be sent once the transaction commits.
pub async fn post(conn: &mut Locked, message: &NewMessage<'_>) -> sqlx::Result<()> {
    post_on(conn, message, Terms::default()).await
}

/// As [`post`], for a message that someone else pays for or that has a due time.
pub async fn post_on(
    conn: &mut Locked,
    message: &NewMessage<'_>,
    terms: Terms,
) -> sqlx::Result<()> {
    post_all_on(conn, &[Posting { message: *message, inline: false, notes: None }], terms)
        .await
        .map(drop)
}

/// Returns, for each message, the part for the webhook's response. Every other part is queued.
pub async fn post_all(
    conn: &mut Locked,
    postings: &[Posting<'_>],
) -> sqlx::Result<Vec<Option<InlinePart>>> {
    post_all_on(conn, postings, Terms::default()).await
}

async fn post_all_on(
    conn: &mut Locked,
    postings: &[Posting<'_>],
    terms: Terms,
) -> sqlx::Result<Vec<Option<InlinePart>>> {
    if postings.is_empty() {
        return Ok(Vec::new());
    }
    let messages: Vec<_> = postings.iter().map(|posting| posting.message).collect();
    let routings = parts::routings(conn, &messages).await?;
    let mut texts = Vec::with_capacity(messages.len());
    for (message, routing) in messages.iter().zip(&routings) {
        let text = localised(message.text, routing.locale.as_ref());
        texts.push(private_links::checked(conn, message.person, text).await?);
    }
    let rows: Vec<_> =
        postings.iter().zip(&texts).map(|(posting, text)| row(posting, text)).collect();
    let ids = messages::insert(conn, &rows).await?;

    let (mut parts, mut charges) = (Vec::new(), Vec::new());
    for (((posting, sent), &id), routing) in postings.iter().zip(&texts).zip(&ids).zip(routings) {
        let own = parts_of(posting, &sent.body, id, &routing, terms);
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
        Some(InlinePart { id, body: part.body.clone() })
    };
    Ok(ids.iter().map(inline).collect())
}

fn localised<'a>(text: &'a Text, locale: Option<&Locale>) -> Cow<'a, Text> {
    match locale {
        Some(locale) => Cow::Owned(Text::marked(text.body.in_locale(locale), text.untrusted)),
        None => Cow::Borrowed(text),
    }
}

fn row<'a>(&Posting { message, notes, .. }: &Posting<'a>, sent: &'a Text) -> Row<'a> {
    let written = &message.text.body;
    let english = (!written.is_verbatim() && *written != sent.body).then_some(written.as_str());
    Row { message: NewMessage { text: sent, ..message }, provider_id: None, english, notes }
}

/// Queues an inline part that did not reach the provider.
pub async fn resend(
    conn: &mut Locked,
    person: PersonId,
    to: &Address,
    part: PartId,
) -> sqlx::Result<()> {
    if delivery::requeue(conn, part).await? {
        jobs::enqueue(conn, &[delivery_of(person, to, part)]).await?;
    }
    Ok(())
}

fn parts_of<'a>(
    posting: &Posting<'a>,
    sent: &str,
    id: MessageId,
    routing: &Routing,
    terms: Terms,
) -> Vec<NewPart<'a>> {
    let NewMessage { person, kind, address, sent_at, .. } = posting.message;
    let tag = routing.tag.map(tag::of).unwrap_or_default();
    let bodies = tag::lead(&tag, channels::render(sent, address.channel()));
    let part = |body| NewPart {
        payer: terms.payer,
        ..waiting_part(person, id, address, body, routing.prices)
    };
    let mut parts: Vec<_> = bodies.into_iter().map(part).collect();
    let says_late = posting.notes.is_some_and(|notes| notes.says_late);
    if let Some(first) = parts.first_mut().filter(|_| !says_late) {
        first.due_at =
            terms.due_at.or(routing.scheduled_at.filter(|_| kind == MessageKind::Answer));
    }
    if let ([only], true) = (&mut parts[..], posting.inline && !routing.is_behind) {
        only.state = PartState::Inline;
        // A lost acknowledgement is not worth sending late.
        only.review_at =
            first_review(address, sent_at).filter(|_| kind != MessageKind::Acknowledgement);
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
pub(super) async fn store(conn: &mut Locked, parts: &[NewPart<'_>]) -> sqlx::Result<Vec<PartId>> {
    let ids = parts::insert(conn, parts).await?;
    let waiting = parts.iter().zip(&ids).filter(|(part, _)| part.state == PartState::Waiting);
    let jobs: Vec<_> = waiting.map(|(part, &id)| delivery_of(part.person, part.to, id)).collect();
    jobs::enqueue(conn, &jobs).await?;
    Ok(ids)
}

fn delivery_of(person: PersonId, to: &Address, part: PartId) -> NewJob {
    Job::Deliver { person, part }.behind(format!("{}:{person}", to.channel().name()))
}

/// When a part that leaves now is first looked for in its provider's log.
pub(super) fn first_review(to: &Address, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
    to.channel().capabilities().has_log.then(|| now + FIRST_REVIEW_AFTER)
}
