//! The parts of our messages, and how far each has got.

use chrono::{DateTime, Utc};

use super::Conn;
use crate::domain::{Address, MessageId, PartId, PersonId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum PartState {
    /// Returned in the webhook's own response.
    Inline,
    Waiting,
    /// Handed to the provider, with no word yet on whether it took it.
    Sending,
    Sent,
    Delivered,
    Failed,
}

#[derive(Debug, Clone)]
pub struct Part {
    pub id: PartId,
    pub body: String,
}

/// A part with all that sending it takes.
pub struct Delivery {
    pub person: PersonId,
    pub to: Address,
    pub from: Option<Address>,
    pub body: String,
    pub state: PartState,
    pub attempts: i32,
    pub first_tried_at: Option<DateTime<Utc>>,
}

pub async fn insert(
    conn: &mut Conn,
    message: MessageId,
    address: &Address,
    body: String,
    state: PartState,
) -> sqlx::Result<Part> {
    let id = sqlx::query_scalar!(
        "insert into outbox (message_id, address, body, state) values ($1, $2, $3, $4) returning id",
        message.0,
        address.to_string(),
        body,
        state as PartState,
    )
    .fetch_one(conn)
    .await?;
    Ok(Part { id: id.into(), body })
}

pub async fn delivery(conn: &mut Conn, id: PartId) -> sqlx::Result<Option<Delivery>> {
    sqlx::query_as!(
        Delivery,
        r#"select message.person_id as person, part.address as "to: _", our_address as "from?: _",
                  part.body, state as "state: _", attempts, first_tried_at
           from outbox part
           join messages message on message.id = part.message_id
           left join addresses on addresses.address = part.address
           where part.id = $1"#,
        id.0
    )
    .fetch_optional(conn)
    .await
}

/// What the webhook answered to the text with this id.
pub async fn inline_reply(
    conn: &mut Conn,
    person: PersonId,
    provider_id: &str,
) -> sqlx::Result<Vec<Part>> {
    sqlx::query_as!(
        Part,
        "select part.id, part.body from messages text
         join messages reply on reply.run_id = text.run_id
         join outbox part on part.message_id = reply.id
         where text.person_id = $1 and text.provider_id = $2 and part.state = 'inline'
         order by part.id",
        person.0,
        provider_id
    )
    .fetch_all(conn)
    .await
}

pub async fn set_state(conn: &mut Conn, id: PartId, state: PartState) -> sqlx::Result<()> {
    sqlx::query!("update outbox set state = $2 where id = $1", id.0, state as PartState)
        .execute(conn)
        .await
        .map(drop)
}

pub async fn begin_attempt(conn: &mut Conn, id: PartId) -> sqlx::Result<()> {
    sqlx::query!(
        "update outbox set state = 'sending', attempts = attempts + 1,
                           first_tried_at = coalesce(first_tried_at, clock_timestamp())
         where id = $1",
        id.0
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn mark_sent(conn: &mut Conn, id: PartId, provider_id: Option<&str>) -> sqlx::Result<()> {
    sqlx::query!(
        "update outbox set state = 'sent', provider_id = $2, error_code = null, error = null
         where id = $1",
        id.0,
        provider_id
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn mark_error(
    conn: &mut Conn,
    id: PartId,
    state: PartState,
    code: Option<i32>,
    explanation: &str,
) -> sqlx::Result<()> {
    sqlx::query!(
        "update outbox set state = $2, error_code = $3, error = $4 where id = $1",
        id.0,
        state as PartState,
        code,
        explanation,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// The first of the provider's messages that no part accounts for.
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

/// Counts a local address's parts up to `through` as delivered.
pub async fn mark_collected(conn: &mut Conn, to: &Address, through: PartId) -> sqlx::Result<()> {
    sqlx::query!(
        "update outbox set state = 'delivered'
         where address = $1 and address like 'local:%' and state = 'sent' and id <= $2",
        to.to_string(),
        through.0,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// What waits at a local address for a client to collect it.
pub async fn uncollected(conn: &mut Conn, to: &Address) -> sqlx::Result<Vec<Part>> {
    sqlx::query_as!(
        Part,
        "select id, body from outbox
         where address = $1 and address like 'local:%' and state = 'sent' order by id limit 100",
        to.to_string(),
    )
    .fetch_all(conn)
    .await
}

/// Whether a run or a delivery for this local address is unfinished.
pub async fn is_awaited(conn: &mut Conn, to: &Address) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select exists(select from runs where address = $1 and state = 'open')
               or exists(select from outbox where address = $1 and address like 'local:%'
                         and state in ('waiting', 'sending')) as "awaited!""#,
        to.to_string(),
    )
    .fetch_one(conn)
    .await
}
