//! The parts of our messages. For what becomes of them, see [`super::delivery`].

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

pub struct NewPart<'a> {
    pub message: MessageId,
    pub to: &'a Address,
    pub body: &'a str,
    /// What it is charged as: 0 on any channel but SMS.
    pub segments: i32,
    pub template: bool,
    /// The failed part that it stands in for.
    pub replaces: Option<PartId>,
}

pub async fn insert_waiting(conn: &mut Conn, part: &NewPart<'_>) -> sqlx::Result<PartId> {
    sqlx::query_scalar!(
        r#"insert into outbox (message_id, address, body, segments, template, replaces, state)
           values ($1, $2, $3, $4, $5, $6, 'waiting') returning id as "id: PartId""#,
        part.message.0,
        part.to.to_string(),
        part.body,
        part.segments,
        part.template,
        part.replaces.map(|part| part.0),
    )
    .fetch_one(conn)
    .await
}

/// Stores nothing if the part answers a text while an earlier answer of its thread is still unsent.
/// Commands and approval codes do not wait their turn, here or anywhere.
pub async fn insert_inline(
    conn: &mut Conn,
    part: &NewPart<'_>,
    review_at: Option<DateTime<Utc>>,
) -> sqlx::Result<Option<PartId>> {
    sqlx::query_scalar!(
        r#"insert into outbox (message_id, address, body, segments, review_at, state)
           select $1, $2, $3, $4, $5, 'inline' where not exists(
               select from outbox unsent
               where address = $2 and state in ('waiting', 'sending')
                 and (select thread_id from messages where id = unsent.message_id and kind = 'answer')
                   = (select run.thread_id from messages message join runs run on run.id = run_id
                      where message.id = $1 and run.kind = 'text'))
           returning id as "id: PartId""#,
        part.message.0,
        part.to.to_string(),
        part.body,
        part.segments,
        review_at,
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
