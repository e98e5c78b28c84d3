//! x

use crate::{
    base::{PersonId, RunId},
    db::Conn,
};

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
