//! Watches, and the mail that they have already matched.

use chrono::{DateTime, Utc};
use sqlx::types::Json;

use super::watch::{Rule, Watch, WatchId};
use crate::{
    base::{PersonId, ThreadId},
    db::Conn,
};

pub async fn insert(
    conn: &mut Conn,
    watch: &Watch,
    next_at: DateTime<Utc>,
) -> sqlx::Result<WatchId> {
    sqlx::query_scalar!(
        r#"insert into watches
               (person_id, thread_id, address, query, untrusted, since, next_at, rule, kind)
           values ($1, $2, $3, $4, $5, $6, $7, $8, $9) returning id as "id: WatchId""#,
        watch.person.0,
        watch.thread.0,
        watch.address.to_string(),
        watch.query,
        watch.untrusted,
        watch.since,
        next_at,
        &watch.rule as _,
        watch.rule.kind(),
    )
    .fetch_one(conn)
    .await
}

/// Those that have not been stopped, oldest first. One whose thread has been closed speaks in the
/// main one.
pub async fn current(conn: &mut Conn, person: PersonId) -> sqlx::Result<Vec<Watch>> {
    sqlx::query_as!(
        Watch,
        r#"select id, person_id as person, address as "address: _", query, untrusted, since,
                  rule as "rule: _",
                  (select count(*) from watches older
                   where older.person_id = $1 and older.id <= watches.id) as "number!",
                  (select id from threads where person_id = watches.person_id and not closed
                   order by id = watches.thread_id desc, number limit 1) as "thread!: _"
           from watches where person_id = $1 and not stopped order by id"#,
        person.0
    )
    .fetch_all(conn)
    .await
}

pub async fn set_rule(conn: &mut Conn, id: WatchId, rule: &Rule) -> sqlx::Result<()> {
    let query = sqlx::query!(
        "update watches set rule = $2, kind = $3 where id = $1",
        id.0,
        Json(rule) as _,
        rule.kind(),
    );
    query.execute(conn).await.map(drop)
}

/// A watch that starts again is due at once, and passes over the mail that came meanwhile.
pub async fn set_stopped(
    conn: &mut Conn,
    id: WatchId,
    stopped: bool,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "with unsent as (delete from event_alerts where watch_id = $1 and sent_at is null)
         update watches set stopped = $2, since = $3, next_at = $3 where id = $1",
        id.0,
        stopped,
        now,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Takes all the due watches of up to `limit` people, on calendars or else on mail, for this copy
/// alone, by moving them on to `next_at`.
pub async fn claim_due(
    conn: &mut Conn,
    on_calendars: bool,
    now: DateTime<Utc>,
    next_at: DateTime<Utc>,
    limit: i64,
) -> sqlx::Result<Vec<(PersonId, WatchId)>> {
    sqlx::query!(
        "update watches set next_at = $2
         where id = any(array(
             select id from watches
             where not stopped and next_at <= $1 and (kind = 'event') = $4
               and person_id = any(array(
                   select person_id from watches
                   where not stopped and next_at <= $1 and (kind = 'event') = $4
                   order by next_at limit $3))
             for update skip locked))
         returning person_id, id",
        now,
        next_at,
        limit,
        on_calendars,
    )
    .map(|row| (PersonId(row.person_id), WatchId(row.id)))
    .fetch_all(conn)
    .await
}

pub async fn make_event_rules_due(conn: &mut Conn, now: DateTime<Utc>) -> sqlx::Result<()> {
    sqlx::query!(
        "update watches set next_at = $1
         where id in (select id from watches
                      where not stopped and kind = 'event' and next_at > $1
                      for update skip locked)",
        now
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Records a poll. `caught_up_to` is the time before which no match is left to announce.
pub async fn set_checked(
    conn: &mut Conn,
    id: WatchId,
    now: DateTime<Utc>,
    next_at: DateTime<Utc>,
    caught_up_to: Option<DateTime<Utc>>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "update watches
         set checked_at = greatest(checked_at, $2), next_at = $3, since = greatest(since, $4)
         where id = $1",
        id.0,
        now,
        next_at,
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

/// Those of `fingerprints` that have been noted.
pub async fn seen_fingerprints(
    conn: &mut Conn,
    person: PersonId,
    fingerprints: &[String],
) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar!(
        "select fingerprint from watched_mails where person_id = $1 and fingerprint = any($2)",
        person.0,
        fingerprints,
    )
    .fetch_all(conn)
    .await
}

/// How many notes since then have an id that starts with `prefix`.
pub async fn noted_since(
    conn: &mut Conn,
    person: PersonId,
    prefix: &str,
    since: DateTime<Utc>,
) -> sqlx::Result<i64> {
    sqlx::query_scalar!(
        r#"select count(*) as "count!" from watched_mails
           where person_id = $1 and starts_with(mail_id, $2) and seen_at > $3"#,
        person.0,
        prefix,
        since,
    )
    .fetch_one(conn)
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
             select min(since) - interval '2 days' from watches
             where person_id = $1 and not stopped and kind in ('mail', 'important'))",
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
