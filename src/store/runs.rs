//! Runs, from open to their end.

use super::{Conn, jobs};
use crate::domain::{JobId, Run, RunId, RunKind, RunState, ThreadId};

pub async fn insert(conn: &mut Conn, run: &Run, job: JobId) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into runs
             (id, person_id, thread_id, address, kind, request, untrusted, said_at, quotes, job_id,
              agent)
         values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
        run.id.0,
        run.person.0,
        run.thread.0,
        run.address.to_string(),
        run.kind as RunKind,
        run.request,
        run.untrusted,
        run.said_at,
        run.quotes.map(|message| message.0),
        job.0,
        run.agent,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// The run, if it is still open.
pub async fn find_open(conn: &mut Conn, id: RunId) -> sqlx::Result<Option<Run>> {
    sqlx::query_as!(
        Run,
        r#"select id, person_id as person, thread_id as thread, address as "address: _",
                  kind as "kind: _", request, agent, untrusted, said_at, quotes as "quotes: _"
           from runs where id = $1 and state = 'open'"#,
        id.0
    )
    .fetch_optional(conn)
    .await
}

/// A thread's work in progress, in order: its open runs, commands aside.
pub async fn in_line(conn: &mut Conn, thread: ThreadId) -> sqlx::Result<Vec<Run>> {
    sqlx::query_as!(
        Run,
        r#"select id, person_id as person, thread_id as thread, address as "address: _",
                  kind as "kind: _", request, agent, untrusted, said_at, quotes as "quotes: _"
           from runs where thread_id = $1 and state = 'open' and kind <> 'command'
           order by job_id"#,
        thread.0
    )
    .fetch_all(conn)
    .await
}

/// Counts one more attempt, and returns how many there have been.
pub async fn count_attempt(conn: &mut Conn, id: RunId) -> sqlx::Result<i32> {
    sqlx::query_scalar!(
        "update runs set attempts = attempts + 1 where id = $1 returning attempts",
        id.0
    )
    .fetch_one(conn)
    .await
}

pub async fn set_request(conn: &mut Conn, id: RunId, request: &str) -> sqlx::Result<()> {
    sqlx::query!("update runs set request = $2 where id = $1", id.0, request)
        .execute(conn)
        .await
        .map(drop)
}

/// Ends a run and removes its job, after which whoever was working on it can write nothing more.
pub async fn end(conn: &mut Conn, id: RunId, state: RunState) -> sqlx::Result<()> {
    let job = sqlx::query_scalar!(
        "update runs set state = $2, finished_at = clock_timestamp() where id = $1 returning job_id",
        id.0,
        state as RunState,
    )
    .fetch_one(&mut *conn)
    .await?;
    jobs::delete(conn, job.into()).await
}
