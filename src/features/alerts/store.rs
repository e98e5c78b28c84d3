//! Watches, and the mail that they have already matched.

use chrono::{DateTime, Utc};

use crate::{
    base::{Address, PersonId, ThreadId, id},
    db::Conn,
};

id!(WatchId, i64);

pub struct Watch {
    pub id: WatchId,
    pub person: PersonId,
    /// With `address`, where its texts go.
    pub thread: ThreadId,
    pub address: Address,
    pub query: String,
    pub untrusted: bool,
    /// Mail that arrived before this is not news. It moves on as the watch catches up.
    pub since: DateTime<Utc>,
}

pub async fn insert(
    conn: &mut Conn,
    watch: &Watch,
    next_at: DateTime<Utc>,
) -> sqlx::Result<WatchId> {
    sqlx::query_scalar!(
        r#"insert into watches (person_id, thread_id, address, query, untrusted, since, next_at)
           values ($1, $2, $3, $4, $5, $6, $7) returning id as "id: WatchId""#,
        watch.person.0,
        watch.thread.0,
        watch.address.to_string(),
        watch.query,
        watch.untrusted,
        watch.since,
        next_at,
    )
    .fetch_one(conn)
    .await
}

/// Those that have not been stopped, oldest first.
pub async fn current(conn: &mut Conn, person: PersonId) -> sqlx::Result<Vec<Watch>> {
    sqlx::query_as!(
        Watch,
        r#"select id, person_id as person, thread_id as thread, address as "address: _", query,
                  untrusted, since
           from watches where person_id = $1 and not stopped order by id"#,
        person.0
    )
    .fetch_all(conn)
    .await
}

/// A watch that starts again passes over whatever came while it was stopped.
pub async fn set_stopped(
    conn: &mut Conn,
    id: WatchId,
    stopped: bool,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    sqlx::query!("update watches set stopped = $2, since = $3 where id = $1", id.0, stopped, now)
        .execute(conn)
        .await
        .map(drop)
}

/// Takes due watches for this copy alone, by moving them on to `next_at`. One whose thread has
/// been closed speaks in the main one.
pub async fn claim_due(
    conn: &mut Conn,
    now: DateTime<Utc>,
    next_at: DateTime<Utc>,
    limit: i64,
) -> sqlx::Result<Vec<Watch>> {
    sqlx::query_as!(
        Watch,
        r#"update watches set next_at = $2
           where id in (select id from watches where not stopped and next_at <= $1
                        order by next_at limit $3 for update skip locked)
           returning id, person_id as person, address as "address: _", query, untrusted, since,
                     (select id from threads where person_id = watches.person_id and not closed
                      order by id = watches.thread_id desc, number limit 1) as "thread!: _""#,
        now,
        next_at,
        limit,
    )
    .fetch_all(conn)
    .await
}

/// Records a poll. `caught_up_to` is the time before which no match is left to announce.
pub async fn set_checked(
    conn: &mut Conn,
    id: WatchId,
    now: DateTime<Utc>,
    caught_up_to: Option<DateTime<Utc>>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "update watches set checked_at = $2, since = greatest(since, $3) where id = $1",
        id.0,
        now,
        caught_up_to,
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn summarised_at(conn: &mut Conn, id: WatchId) -> sqlx::Result<Option<DateTime<Utc>>> {
    sqlx::query_scalar!("select summarised_at from watches where id = $1", id.0)
        .fetch_optional(conn)
        .await
        .map(Option::flatten)
}

pub async fn set_summarised(conn: &mut Conn, id: WatchId, now: DateTime<Utc>) -> sqlx::Result<()> {
    sqlx::query!("update watches set summarised_at = $2 where id = $1", id.0, now)
        .execute(conn)
        .await
        .map(drop)
}

/// Those of `mail_ids` that one of the person's watches has matched before.
pub async fn seen(
    conn: &mut Conn,
    person: PersonId,
    mail_ids: &[String],
) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar!(
        "select mail_id from watched_mails where person_id = $1 and mail_id = any($2)",
        person.0,
        mail_ids,
    )
    .fetch_all(conn)
    .await
}

/// Notes a match, and says whether it is new under any id. If so, `gets_a_text` counts it toward
/// the day's limit.
pub async fn note(
    conn: &mut Conn,
    person: PersonId,
    mail_id: &str,
    fingerprint: &str,
    gets_a_text: bool,
    now: DateTime<Utc>,
) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"with copy as (select from watched_mails where person_id = $1 and fingerprint = $3)
           insert into watched_mails (person_id, mail_id, fingerprint, seen_at, announced)
           values ($1, $2, $3, $4, $5 and not exists(select from copy))
           on conflict do nothing returning not exists(select from copy) as "is_new!""#,
        person.0,
        mail_id,
        fingerprint,
        now,
        gets_a_text,
    )
    .fetch_optional(conn)
    .await
    .map(|is_new| is_new == Some(true))
}

pub async fn announced_since(
    conn: &mut Conn,
    person: PersonId,
    since: DateTime<Utc>,
) -> sqlx::Result<i64> {
    sqlx::query_scalar!(
        r#"select count(*) as "count!" from watched_mails
           where person_id = $1 and announced and seen_at > $2"#,
        person.0,
        since,
    )
    .fetch_one(conn)
    .await
}

/// Forgets the matches that none of the person's watches can find again. The two days are for mail
/// servers whose clocks are ahead.
pub async fn forget_old(conn: &mut Conn, person: PersonId) -> sqlx::Result<()> {
    sqlx::query!(
        "delete from watched_mails where person_id = $1 and seen_at < (
             select min(since) - interval '2 days' from watches where person_id = $1 and not stopped)",
        person.0,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Has the watches of one thread go on in another.
pub async fn move_watches(conn: &mut Conn, from: ThreadId, to: ThreadId) -> sqlx::Result<()> {
    let query =
        sqlx::query!("update watches set thread_id = $2 where thread_id = $1", from.0, to.0);
    query.execute(conn).await.map(drop)
}
