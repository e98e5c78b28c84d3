//! Threads and their switches.

use super::Conn;
use crate::domain::{MessageId, PersonId, Thread, ThreadId};

pub async fn get(conn: &mut Conn, id: ThreadId) -> sqlx::Result<Thread> {
    sqlx::query_as!(
        Thread,
        r#"select id, number, safe, last_list as "last_list: _", summary, summarised_through,
                  summary_epoch
           from threads where id = $1"#,
        id.0
    )
    .fetch_one(conn)
    .await
}

/// The thread that untagged texts go to. Every person has one.
pub async fn main(conn: &mut Conn, person: PersonId) -> sqlx::Result<ThreadId> {
    sqlx::query_scalar!(
        r#"select id as "id: ThreadId" from threads where person_id = $1 and number = $2"#,
        person.0,
        Thread::MAIN,
    )
    .fetch_one(conn)
    .await
}

/// The number to tag this thread's messages with: none while its person has only the main one.
pub async fn tag(conn: &mut Conn, id: ThreadId) -> sqlx::Result<Option<i32>> {
    sqlx::query_scalar!(
        "select number from threads thread
         where id = $1 and (number > 0 or exists(
             select from threads where person_id = thread.person_id and number > 0 and not closed))",
        id.0
    )
    .fetch_optional(conn)
    .await
}

pub async fn set_safe(conn: &mut Conn, id: ThreadId, safe: bool) -> sqlx::Result<()> {
    sqlx::query!("update threads set safe = $2 where id = $1", id.0, safe)
        .execute(conn)
        .await
        .map(drop)
}

/// Stores a summary, unless the one that it builds on has been thrown away since `thread` was read.
pub async fn set_summary(
    conn: &mut Conn,
    thread: &Thread,
    summary: &str,
    through: MessageId,
) -> sqlx::Result<()> {
    sqlx::query!(
        "update threads set summary = $3, summarised_through = $4
         where id = $1 and summary_epoch = $2",
        thread.id.0,
        thread.summary_epoch,
        summary,
        through.0,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// A summary may put a fact in any words, so the only way to be rid of the fact is to drop it whole.
pub async fn drop_summaries(conn: &mut Conn, person: PersonId) -> sqlx::Result<()> {
    sqlx::query!(
        "update threads set summary = null, summary_epoch = summary_epoch + 1 where person_id = $1",
        person.0
    )
    .execute(conn)
    .await
    .map(drop)
}
