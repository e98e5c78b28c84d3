//! The parts of our messages. For what becomes of them, see [`super::delivery`].

use chrono::{DateTime, NaiveDate, Utc};
use serde::Serialize;
use sqlx::types::Json;

use crate::{
    base::{Address, MessageId, Money, PartId, PersonId, TextPrices, locale::Locale},
    db::Conn,
    engine::{conversation::NewMessage, people},
};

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

/// A part that its caller hands over itself, as in a webhook's response.
#[derive(Debug, Clone)]
pub struct InlinePart {
    pub id: PartId,
    pub body: String,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct TextCost {
    /// 0 on any channel but SMS.
    pub segments: i32,
    pub cost: Money,
}

/// What a part adds to its payer's usage, on the day when its message was written.
#[derive(Clone, Copy)]
pub struct Charge {
    pub payer: PersonId,
    pub day: NaiveDate,
    pub segments: i32,
    pub cost: Money,
}

#[derive(Serialize)]
pub struct NewPart<'a> {
    /// Whose it is, for the job that delivers it.
    #[serde(skip)]
    pub person: PersonId,
    pub message: MessageId,
    pub to: &'a Address,
    pub body: String,
    #[serde(flatten)]
    pub cost: TextCost,
    /// Who pays, if not `person`.
    pub payer: Option<PersonId>,
    /// When it was due, if it has to say so when it is sent late.
    pub due_at: Option<DateTime<Utc>>,
    pub template: bool,
    /// The failed part that it stands in for.
    pub replaces: Option<PartId>,
    pub state: PartState,
    pub review_at: Option<DateTime<Utc>>,
}

/// Returns their ids, in order. Inline parts are stored as charged, so the caller must charge them.
pub async fn insert(conn: &mut Conn, parts: &[NewPart<'_>]) -> sqlx::Result<Vec<PartId>> {
    let mut ids = sqlx::query_scalar!(
        r#"insert into outbox
               (message_id, address, body, segments, cost, payer_id, due_at, template, replaces,
                state, review_at, charged)
           select *, state = 'inline' from jsonb_to_recordset($1) as part(
               message bigint, "to" text, body text, segments integer, cost bigint, payer bigint,
               due_at timestamptz, template boolean, replaces bigint, state text,
               review_at timestamptz)
           returning id as "id: PartId""#,
        Json(parts) as _,
    )
    .fetch_all(conn)
    .await?;
    ids.sort_unstable();
    Ok(ids)
}

/// Marks a part as charged, and returns its charge unless it was charged before.
pub async fn take_charge(conn: &mut Conn, id: PartId) -> sqlx::Result<Option<Charge>> {
    sqlx::query_as!(
        Charge,
        r#"with part as (
               update outbox set charged = true
               where id = $1 and not charged
               returning message_id, payer_id, segments, cost)
           select coalesce(payer_id, person_id) as "payer!", segments as "segments!", cost as "cost!",
                  (sent_at at time zone 'UTC')::date as "day!"
           from part,
               lateral (select person_id, sent_at from messages where id = message_id limit 1) it"#,
        id.0).fetch_optional(conn)
    .await
}

/// Makes a part free unless its provider took it. Returns its charge, if it had been charged.
pub async fn waive(conn: &mut Conn, id: PartId) -> sqlx::Result<Option<Charge>> {
    sqlx::query_as!(
        Charge,
        r#"with waived as (
               update outbox set segments = 0, cost = 0 where id = $1 and provider_id is null)
           select coalesce(payer_id, person_id) as "payer!", segments, cost,
                  (sent_at at time zone 'UTC')::date as "day!"
           from outbox part join messages on messages.id = message_id
           where part.id = $1 and part.provider_id is null and charged"#,
        id.0
    )
    .fetch_optional(conn)
    .await
}

/// Gives an unsent part the body that says that it is late.
pub async fn set_late_body(
    conn: &mut Conn,
    id: PartId,
    body: &str,
    TextCost { segments, cost }: TextCost,
) -> sqlx::Result<()> {
    sqlx::query!(
        "update outbox set body = $2, segments = $3, cost = $4, due_at = null
         where id = $1 and not charged",
        id.0,
        body,
        segments,
        cost.0,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// What decides how a message is sent.
pub struct Routing {
    /// The number of its thread, unless its person has only the main one.
    pub tag: Option<i32>,
    /// Whether it answers a text while an earlier answer of its thread is still unsent. Commands
    /// and approval codes do not wait their turn, here or anywhere.
    pub is_behind: bool,
    /// When its run began, if a schedule started that run.
    pub scheduled_at: Option<DateTime<Utc>>,
    pub prices: TextPrices,
    /// Its recipient's, unless it reads the same in every locale.
    pub locale: Option<Locale>,
}

/// One for each message.
pub async fn routings(conn: &mut Conn, messages: &[NewMessage<'_>]) -> sqlx::Result<Vec<Routing>> {
    sqlx::query!(
        r#"select tag, is_behind as "is_behind!",
                  (select said_at from runs where id = run and kind = 'scheduled') as scheduled_at,
                  (select each_segment from sms_price where only_row) as "sms_segment!: Money",
                  (select each_whatsapp_message from sms_price where only_row) as "whatsapp!: Money",
                  (select to_jsonb(people) from people where id = person and words is not null) as reader
           from rows from (jsonb_to_recordset($1) as (thread bigint, run uuid, address text,
                                                      person bigint, words jsonb))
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
    .try_map(|row| Ok(Routing {
locale: row.reader.map(people::from_json).transpose()?.map(|it| it.locale()),
        tag: row.tag,
        is_behind: row.is_behind,
        scheduled_at: row.scheduled_at,
        prices: TextPrices { sms_segment: row.sms_segment, whatsapp_message: row.whatsapp },
}))
    .fetch_all(conn)
    .await
}

/// What the webhook answered to the text with this id.
pub async fn inline_reply(
    conn: &mut Conn,
    person: PersonId,
    provider_id: &str,
) -> sqlx::Result<Vec<InlinePart>> {
    sqlx::query_as!(
        InlinePart,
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
pub async fn uncollected(conn: &mut Conn, to: &Address) -> sqlx::Result<Vec<InlinePart>> {
    sqlx::query_as!(
        InlinePart,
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
