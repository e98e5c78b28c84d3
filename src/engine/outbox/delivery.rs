//! How far each part has got. A part only moves forward, so reports may come in any order.

use chrono::{DateTime, Utc};

use super::parts::PartState;
use crate::{
    base::{Address, MessageId, MessageKind, PartId, PersonId, RunId},
    channels::SendError,
    db::Conn,
};

/// A part with all that sending it takes.
pub struct Delivery {
    pub id: PartId,
    pub person: PersonId,
    pub message: MessageId,
    pub run: Option<RunId>,
    pub kind: MessageKind,
    /// When its message was written.
    pub written_at: DateTime<Utc>,
    pub to: Address,
    pub from: Option<Address>,
    pub body: String,
    /// The approval codes that its message asks for, if this is that message's last part.
    pub codes: Vec<String>,
    /// Who pays, if not `person`.
    pub payer: Option<PersonId>,
    /// When it was due, if it has to say so when it is sent late.
    pub due_at: Option<DateTime<Utc>>,
    pub template: bool,
    pub is_replacement: bool,
    pub state: PartState,
    pub provider_id: Option<String>,
    pub attempts: i32,
    pub first_tried_at: Option<DateTime<Utc>>,
    pub last_heard_at: Option<DateTime<Utc>>,
    pub opted_out: bool,
    /// Whether `to` still belongs to the person, on either of SMS and WhatsApp.
    pub is_theirs: bool,
}

pub async fn find(conn: &mut Conn, id: PartId) -> sqlx::Result<Option<Delivery>> {
    sqlx::query_as!(
        Delivery,
        r#"select part.id, person_id as "person!", message_id as message, kind as "kind!: _",
                  run_id as "run: _", sent_at as "written_at!", part.address as "to: _",
                  our_address as "from?: _", body, template, payer_id as "payer: _", due_at,
                  case when codes <> '{}' and not exists(select from outbox later
                           where later.message_id = part.message_id and later.id > part.id)
                       then codes else '{}' end as "codes!",
                  replaces is not null as "is_replacement!", state as "state: _", provider_id,
                  attempts, first_tried_at, last_heard_at as "last_heard_at?",
                  opted_out_at is not null as "opted_out!",
                  (select true from addresses own where own.person_id = message.person_id
                   and own.address in (part.address, 'whatsapp:' || part.address,
                                       replace(part.address, 'whatsapp:', ''))
                   limit 1) is not null as "is_theirs!"
           from outbox part
           cross join lateral (select person_id, kind, run_id, sent_at, codes from messages
                               where id = message_id limit 1) message
           left join lateral (select our_address, last_heard_at, opted_out_at from addresses
                              where address = part.address limit 1) known on true
           where part.id = $1"#,
        id.0
    )
    .fetch_optional(conn)
    .await
}

pub async fn known_as(conn: &mut Conn, provider_id: &str) -> sqlx::Result<Option<PartId>> {
    sqlx::query_scalar!(
        r#"select id as "id: PartId" from outbox where provider_id = $1 limit 1"#,
        provider_id
    )
    .fetch_optional(conn)
    .await
}

/// The first of these provider ids that belongs to no stored part.
pub async fn first_unaccounted(
    conn: &mut Conn,
    provider_ids: &[String],
) -> sqlx::Result<Option<String>> {
    sqlx::query_scalar!(
        r#"select found as "found!" from unnest($1::text[]) found
           where not exists(select from outbox where provider_id = found) limit 1"#,
        provider_ids
    )
    .fetch_optional(conn)
    .await
}

/// False if the part is no longer inline, which means that the provider has it after all.
pub async fn requeue(conn: &mut Conn, id: PartId) -> sqlx::Result<bool> {
    sqlx::query!(
        "update outbox set state = 'waiting', review_at = null where id = $1 and state = 'inline'",
        id.0
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() > 0)
}

/// False if a report has meanwhile shown that there is nothing left to send.
pub async fn begin_attempt(conn: &mut Conn, id: PartId) -> sqlx::Result<bool> {
    // Given the states that are wanted, Postgres may read the whole index of unsent parts.
    sqlx::query!(
        "update outbox set state = 'sending', attempts = attempts + 1,
                           first_tried_at = coalesce(first_tried_at, clock_timestamp())
         where id = $1 and state not in ('inline', 'sent', 'delivered', 'failed')",
        id.0
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() == 1)
}

pub async fn mark_sent(
    conn: &mut Conn,
    id: PartId,
    provider_id: Option<&str>,
    review_at: Option<DateTime<Utc>>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "update outbox
         set state = 'sent', error_code = null, error = null, provider_message = null,
             provider_id = $2, review_at = $3
         where id = $1 and state in ('inline', 'waiting', 'sending')",
        id.0,
        provider_id,
        review_at,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// False unless the part was `Sent`.
pub async fn mark_delivered(conn: &mut Conn, id: PartId) -> sqlx::Result<bool> {
    sqlx::query!(
        "update outbox set state = 'delivered', review_at = null where id = $1 and state = 'sent'",
        id.0
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() == 1)
}

/// Moves the part to `state` with an error. False if it has gone too far for that.
pub async fn mark_error(
    conn: &mut Conn,
    id: PartId,
    state: PartState,
    error: &SendError,
) -> sqlx::Result<bool> {
    sqlx::query!(
        "update outbox set state = $2, error_code = $3, error = $4, provider_message = $5,
                           review_at = null, postponements = postponements + 1
         where id = $1 and (state in ('waiting', 'sending') or (state = 'sent' and $2 = 'failed'))",
        id.0,
        state as PartState,
        error.code,
        error.explanation,
        error.provider_message,
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() > 0)
}

/// The addresses at which some part of this message has failed.
pub async fn failed_at(conn: &mut Conn, message: MessageId) -> sqlx::Result<Vec<Address>> {
    sqlx::query_scalar!(
        r#"select distinct address as "address: Address" from outbox
           where message_id = $1 and state = 'failed'"#,
        message.0
    )
    .fetch_all(conn)
    .await
}

pub async fn set_review(
    conn: &mut Conn,
    id: PartId,
    at: Option<DateTime<Utc>>,
) -> sqlx::Result<()> {
    sqlx::query!("update outbox set review_at = $2 where id = $1", id.0, at)
        .execute(conn)
        .await
        .map(drop)
}

/// Stops looking for the part in the provider's log. A retry that has been set stays.
pub async fn end_review(conn: &mut Conn, id: PartId) -> sqlx::Result<()> {
    sqlx::query!("update outbox set review_at = null where id = $1 and state <> 'failed'", id.0)
        .execute(conn)
        .await
        .map(drop)
}

/// Takes parts due for review, oldest first, and postpones each so that other copies skip it. A
/// sent part waits longer the older it is. Any other may be an answer that never arrived, so it is
/// due again in a minute.
pub async fn take_for_review(
    conn: &mut Conn,
    now: DateTime<Utc>,
    limit: i64,
) -> sqlx::Result<Vec<PartId>> {
    sqlx::query_scalar!(
        r#"with taken as (
               update outbox part
               set review_at = $1::timestamptz + greatest(interval '1 minute', case state
                   when 'sent' then least(4 * ($1::timestamptz - sent_at), interval '1 hour') end)
               from messages message
               where message.id = part.message_id and part.id in (
                   select id from outbox where review_at <= $1
                   order by review_at limit $2 for update skip locked)
               returning part.id)
           select id as "id!: PartId" from taken order by id"#,
        now,
        limit,
    )
    .fetch_all(conn)
    .await
}

pub async fn postponements(conn: &mut Conn, id: PartId) -> sqlx::Result<i32> {
    let count = sqlx::query_scalar!("select postponements from outbox where id = $1", id.0);
    Ok(count.fetch_optional(conn).await?.unwrap_or_default())
}
