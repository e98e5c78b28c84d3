//! All that is stored about one person, found by following the foreign keys from their row.

use chrono::{DateTime, Utc};

use crate::{
    base::{PersonId, RunId},
    db::Conn,
};

pub async fn tables(conn: &mut Conn) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar!(r#"select name as "name!" from personal_tables order by name"#)
        .fetch_all(conn)
        .await
}

/// Their rows in one of [`tables`], each as a JSON object without the columns that hold secrets.
pub async fn rows(conn: &mut Conn, person: PersonId, table: &str) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar!(r#"select personal_rows($1, $2) as "row!""#, person.0, table)
        .fetch_all(conn)
        .await
}

/// Whether `run` has yet to get its answer out, or a local client to collect it.
pub async fn is_still_answering(conn: &mut Conn, run: RunId) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select exists(select from runs where id = $1 and state = 'open') or exists(
               select from messages join outbox part on message_id = messages.id
               where run_id = $1 and (part.state in ('waiting', 'sending')
                                      or (part.state = 'sent' and part.address like 'local:%'))
           ) as "answering!""#,
        run.0
    )
    .fetch_one(conn)
    .await
}

/// Deletes the person with all their rows and jobs, others' contacts for them, and the reminders
/// that they set for others. Lock their row first.
pub async fn erase(conn: &mut Conn, person: PersonId) -> sqlx::Result<()> {
    sqlx::query!(
        "with jobs as (delete from pgmq.q_jobs where message -> 'person' = to_jsonb($1::bigint)),
              sent as (delete from reminders where sender_id = $1),
              mentions as (delete from contacts where address in (
                  select unnest(array[address, 'whatsapp:' || address,
                                      replace(address, 'whatsapp:', '')])
                  from addresses where person_id = $1))
         delete from people where id = $1",
        person.0
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Opens the person's one export link, which closes any earlier one.
pub async fn open_export(
    conn: &mut Conn,
    person: PersonId,
    token: &str,
    until: DateTime<Utc>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into exports (person_id, token, expires_at) values ($1, $2, $3)
         on conflict (person_id) do update set token = $2, expires_at = $3",
        person.0,
        token,
        until,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Whose export this token opens, if it still does.
pub async fn exporter(
    conn: &mut Conn,
    token: &str,
    now: DateTime<Utc>,
) -> sqlx::Result<Option<PersonId>> {
    sqlx::query_scalar!(
        r#"select id as "id: PersonId" from exports join people on id = person_id
           where token = $1 and expires_at > $2 and not blocked"#,
        token,
        now,
    )
    .fetch_optional(conn)
    .await
}
