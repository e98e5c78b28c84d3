//! Which incoming texts have been handled, and how far catch-up has read the provider's log.

use chrono::{DateTime, Utc};

use crate::{
    base::{Address, MessageId, PersonId, ThreadId},
    db::Conn,
};

/// Whether this text was already stored or rejected.
pub async fn is_known(conn: &mut Conn, provider_id: &str) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select exists(select from messages where provider_id = $1)
               or exists(select from passed_over where provider_id = $1) as "known!""#,
        provider_id
    )
    .fetch_one(conn)
    .await
}

/// Those of the texts that are not [`is_known`].
pub async fn unknown(conn: &mut Conn, provider_ids: &[String]) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar!(
        r#"select listed as "listed!" from unnest($1::text[]) listed
           where not exists(select from messages where provider_id = listed)
             and not exists(select from passed_over where provider_id = listed)"#,
        provider_ids
    )
    .fetch_all(conn)
    .await
}

/// Records a rejected text, so that catch-up does not treat it as missed.
pub async fn pass_over(conn: &mut Conn, provider_id: &str, at: DateTime<Utc>) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into passed_over (provider_id, sent_at)
         select $1, $2 where exists(select from catch_up_marks) on conflict do nothing",
        provider_id,
        at,
    )
    .execute(conn)
    .await
    .map(drop)
}

pub struct Quoted {
    pub id: MessageId,
    pub thread: ThreadId,
}

/// The person's message, or ours to them, that the provider knows by this id.
pub async fn quoted(
    conn: &mut Conn,
    person: PersonId,
    provider_id: &str,
) -> sqlx::Result<Option<Quoted>> {
    sqlx::query_as!(
        Quoted,
        "select id, thread_id as thread from messages where person_id = $1 and id in (
             select message_id from outbox where provider_id = $2
             union all select id from messages where provider_id = $2)",
        person.0,
        provider_id,
    )
    .fetch_optional(conn)
    .await
}

/// The person's latest texts, and ours to them as they were sent.
pub async fn quotable(conn: &mut Conn, person: PersonId) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar!(
        r#"select coalesce(part.body, message.body) as "body!" from messages message
           left join outbox part on part.message_id = message.id
           where message.person_id = $1 order by message.id desc limit 200"#,
        person.0,
    )
    .fetch_all(conn)
    .await
}

pub struct Mark {
    pub our_address: Address,
    pub began_at: DateTime<Utc>,
    pub read_through: DateTime<Utc>,
    /// When the database was last found to have been restored from a dump.
    pub restored_at: Option<DateTime<Utc>>,
}

pub struct SentPart {
    pub provider_id: Option<String>,
    pub body: String,
    pub template: bool,
}

/// Our parts to `to` that can have left after `since`. A part is retried for about a day.
pub async fn sent_since(
    conn: &mut Conn,
    to: &Address,
    since: DateTime<Utc>,
) -> sqlx::Result<Vec<SentPart>> {
    sqlx::query_as!(
        SentPart,
        "select part.provider_id, part.body, template from messages message
         join outbox part on part.message_id = message.id
         where person_id = (select person_id from addresses where address = $1)
           and part.address = $1
           and sent_at > $2::timestamptz - case when part.provider_id is null and state <> 'sending'
                                                then interval '1 minute' else interval '2 days' end",
        to.to_string(),
        since,
    )
    .fetch_all(conn)
    .await
}

/// How far the log has been read for each of our addresses that is `configured` or that someone
/// last texted. A new address starts from when it came into use, and an unused one is dropped.
pub async fn marks(
    conn: &mut Conn,
    configured: &[String],
    now: DateTime<Utc>,
) -> sqlx::Result<Vec<Mark>> {
    // With no marks at all, catch-up has been off, and what came before now may have been answered
    // elsewhere.
    sqlx::query!(
        "with used as (
             select our_address, max(since) as since from (
                 select unnest($1::text[]) as our_address, $2::timestamptz as since
                 union all
                 select our_address, coalesce(
                     case when exists(select from catch_up_marks) then last_heard_at end, $2)
                 from addresses where our_address is not null) each_use
             group by our_address),
         dropped as (
             delete from catch_up_marks where our_address not in (select our_address from used))
         insert into catch_up_marks (our_address, began_at, read_through)
         select our_address, since, since from used order by our_address
         on conflict do nothing",
        configured,
        now,
    )
    .execute(&mut *conn)
    .await?;
    sqlx::query_as!(
        Mark,
        r#"select our_address as "our_address: _", began_at, read_through, restored_at
           from catch_up_marks"#
    )
    .fetch_all(conn)
    .await
}

pub async fn advance(conn: &mut Conn, ours: &Address, to: DateTime<Utc>) -> sqlx::Result<()> {
    sqlx::query!(
        "update catch_up_marks set read_through = greatest(read_through, $2) where our_address = $1",
        ours.to_string(),
        to,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Forgets rejected texts that catch-up can no longer see: those well behind every mark, and those
/// from before `horizon`.
pub async fn prune(conn: &mut Conn, horizon: DateTime<Utc>) -> sqlx::Result<()> {
    sqlx::query!(
        "delete from passed_over where sent_at < greatest(
             $1::timestamptz, (select min(read_through) from catch_up_marks)) - interval '1 hour'",
        horizon
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn drop_marks(conn: &mut Conn) -> sqlx::Result<()> {
    sqlx::query!("with marks as (delete from catch_up_marks) delete from passed_over")
        .execute(conn)
        .await
        .map(drop)
}
