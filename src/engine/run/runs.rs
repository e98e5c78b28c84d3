//! The `runs` table.

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::types::Json;

use crate::{
    base::{JobId, Run, RunId, RunState, ThreadId},
    db::{Conn, queue::jobs},
};

#[derive(Serialize)]
pub struct NewRun<'a> {
    #[serde(flatten)]
    pub run: &'a Run,
    pub job: JobId,
    pub was_delayed: bool,
}

pub async fn insert(conn: &mut Conn, runs: &[NewRun<'_>]) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into runs
             (id, person_id, thread_id, address, kind, request, untrusted, said_at, quotes, job_id, agent,
                           was_delayed)
         select * from jsonb_to_recordset($1) as run(
             id uuid, person bigint, thread bigint, address text, kind text, request text,
             untrusted boolean, said_at timestamptz, quotes bigint, job bigint, agent text,
             was_delayed boolean)",
        Json(runs) as _,
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn find(conn: &mut Conn, id: RunId) -> sqlx::Result<Option<Run>> {
    sqlx::query_as!(
        Run,
        r#"select id, person_id as person, thread_id as thread, address as "address: _",
                  kind as "kind: _", request, agent, untrusted, said_at, quotes as "quotes: _"
           from runs where id = $1"#,
        id.0
    )
    .fetch_optional(conn)
    .await
}

/// Whether the text before `run` in its thread has had its answer.
pub async fn follows_an_answer(conn: &mut Conn, run: &Run) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select (select state = 'done' from runs
                   where person_id = $1 and id < $2 and thread_id = $3 and kind = 'text'
                   order by id desc limit 1) is true as "answered!""#,
        run.person.0,
        run.id.0,
        run.thread.0,
    )
    .fetch_one(conn)
    .await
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

/// When the same scheduled task last ran to its end before `run`.
pub async fn last_ran(conn: &mut Conn, run: &Run) -> sqlx::Result<Option<DateTime<Utc>>> {
    sqlx::query_scalar!(
        "select said_at from runs
         where person_id = $1 and id < $2 and kind = 'scheduled' and state = 'done' and request = $3
         order by id desc limit 1",
        run.person.0,
        run.id.0,
        run.request,
    )
    .fetch_optional(conn)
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

#[derive(Serialize)]
pub struct Ending {
    pub run: RunId,
    pub state: RunState,
}

/// Ends runs and removes their jobs, after which whoever was working on one can write nothing more.
pub async fn end(conn: &mut Conn, endings: &[Ending]) -> sqlx::Result<()> {
    if endings.is_empty() {
        return Ok(());
    }
    let jobs = sqlx::query_scalar!(
        r#"with ending as (select * from jsonb_to_recordset($1) as ending(run uuid, state text))
           update runs
           set state = (select state from ending where run = id), finished_at = clock_timestamp()
           where id = any(array(select run from ending)) returning job_id as "job: JobId""#,
        Json(endings) as _,
    )
    .fetch_all(&mut *conn)
    .await?;
    jobs::delete(conn, &jobs).await
}
