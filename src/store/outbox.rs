//! The parts of our messages. For what becomes of them, see [`super::delivery`].

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::types::Json;

use super::{Conn, messages::NewMessage};
use crate::domain::{Address, MessageId, PartId, PersonId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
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

#[derive(Serialize)]
pub struct NewPart<'a> {
    /// Whose it is, for the job that delivers it.
    #[serde(skip)]
    pub person: PersonId,
    pub message: MessageId,
    pub to: &'a Address,
    pub body: String,
    /// What it is charged as: 0 on any channel but SMS.
    pub segments: i32,
    pub template: bool,
    /// The failed part that it stands in for.
    pub replaces: Option<PartId>,
    pub state: PartState,
    pub review_at: Option<DateTime<Utc>>,
}

/// Returns their ids, in order.
pub async fn insert(conn: &mut Conn, parts: &[NewPart<'_>]) -> sqlx::Result<Vec<PartId>> {
    let mut ids = sqlx::query_scalar!(
        r#"insert into outbox
               (message_id, address, body, segments, template, replaces, state, review_at)
           select * from jsonb_to_recordset($1) as part(
               message bigint, "to" text, body text, segments integer, template boolean,
               replaces bigint, state text, review_at timestamptz)
           returning id as "id: PartId""#,
        Json(parts) as _,
    )
    .fetch_all(conn)
    .await?;
    ids.sort_unstable();
    Ok(ids)
}

/// What decides how a message goes out.
pub struct Way {
    /// The number of its thread, unless its person has only the main one.
    pub tag: Option<i32>,
    /// Whether it answers a text while an earlier answer of its thread is still unsent. Commands
    /// and approval codes do not wait their turn, here or anywhere.
    pub is_behind: bool,
}

/// One for each message.
pub async fn ways(conn: &mut Conn, messages: &[NewMessage<'_>]) -> sqlx::Result<Vec<Way>> {
    sqlx::query_as!(
        Way,
        r#"select tag, is_behind as "is_behind!"
           from rows from (jsonb_to_recordset($1) as (thread bigint, run uuid, address text))
               with ordinality new,
           lateral (select
               (select number from threads own where id = thread and (number > 0 or exists(
                    select from threads where person_id = own.person_id and number > 0 and not closed))
               ) as tag,
               exists(select from outbox unsent
                      where address = new.address and state in ('waiting', 'sending')
                        and (select thread_id from messages where id = message_id and kind = 'answer')
                          = (select thread_id from runs where id = run and kind = 'text')
               ) as is_behind
               limit 1) way
           order by ordinality"#,
        Json(messages) as _,
    )
    .fetch_all(conn)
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
