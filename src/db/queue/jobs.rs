//! The PGMQ queue. A job's `read_ct` is its fencing token: whoever holds an older one has lost it.
//! It also counts attempts, from the value in the job's `x-counted-from` header.

use std::time::Duration;

use serde::Serialize;
use serde_json::Value;
use sqlx::types::Json;

use crate::{
    base::{JobId, PersonId, RunId},
    db::Conn,
};

/// The channel on which dispatchers are told that a job can be taken.
pub const WAKE: &str = "jobs";

/// One holder's claim on a job.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub struct Claim {
    pub job: JobId,
    pub token: i32,
}

#[derive(Clone, Serialize)]
pub struct NewJob {
    pub job: Value,
    pub group: String,
    /// Seconds for which to hold it for the sender, if it is first in its group. Only one job of a
    /// group may ask for that at a time.
    pub hold: Option<i32>,
    /// Seconds before it may be taken, if it is not held.
    pub delay: f64,
}

pub struct Sent {
    pub job: JobId,
    pub held: bool,
}

/// Adds jobs, in order. Unless all are held, the dispatchers are woken once the transaction commits.
pub async fn send(conn: &mut Conn, jobs: &[NewJob]) -> sqlx::Result<Vec<Sent>> {
    if jobs.is_empty() {
        return Ok(Vec::new());
    }
    // The rows that `pgmq.send` would write, without its planning the statement anew each time.
    sqlx::query!(
        r#"with sent as (
               insert into pgmq.q_jobs (vt, last_read_at, message, headers)
               select coalesce(held_at + make_interval(secs => hold),
                               clock_timestamp() + make_interval(secs => delay)),
                      held_at, job, jsonb_build_object('x-pgmq-group', "group")
               from jsonb_to_recordset($1) as new(job jsonb, "group" text, hold integer, delay float8)
               left join lateral (
                   select clock_timestamp() as held_at where hold is not null and not exists(
                       select from pgmq.q_jobs where headers ->> 'x-pgmq-group' = "group")
                   limit 1) first on true
               returning msg_id, last_read_at is not null as held)
           select msg_id as "job!", held as "held!",
                  case when not held then pg_notify($2, '')::text end as _woken
           from sent order by msg_id"#,
        Json(jobs) as _,
        WAKE,
    )
    .map(|row| Sent { job: row.job.into(), held: row.held })
    .fetch_all(conn)
    .await
}

#[derive(Clone, Copy, Serialize)]
pub struct Holder {
    pub person: PersonId,
    #[serde(flatten)]
    pub claim: Claim,
}

/// Locks each person and then their job, unless someone else has. True for those whose claim is then
/// known to hold, which it does until the transaction ends.
pub async fn fence(conn: &mut Conn, holders: &[Holder]) -> sqlx::Result<Vec<bool>> {
    // The job is looked up through the locked row, which settles the order of the two locks.
    sqlx::query_scalar!(
        r#"select holds is not null as "holds!"
           from rows from (jsonb_to_recordset($1) as (person bigint, job bigint, token integer))
               with ordinality holder
           left join lateral (
               select id from people where id = person for no key update skip locked) locked on true
           left join lateral (
               select true as holds from pgmq.q_jobs
               where msg_id = job and read_ct = token and locked.id = person
               for update skip locked) held on true
           order by ordinality"#,
        Json(holders) as _,
    )
    .fetch_all(conn)
    .await
}

pub struct Taken {
    pub claim: Claim,
    /// From 1. Every earlier one ended in an error or a crash.
    pub attempt: i32,
    pub job: Value,
}

/// Leases the oldest job of up to `limit` groups.
pub async fn take(conn: &mut Conn, seconds: i32, limit: i32) -> sqlx::Result<Vec<Taken>> {
    sqlx::query!(
        r#"select msg_id as "job!", read_ct as "token!", message as "message!",
                  read_ct - coalesce((headers -> 'x-counted-from')::integer, 0) as "attempt!"
           from pgmq.read_grouped_head('jobs', $1, $2)"#,
        seconds,
        limit,
    )
    .map(|row| Taken {
        claim: Claim { job: row.job.into(), token: row.token },
        attempt: row.attempt,
        job: row.message,
    })
    .fetch_all(conn)
    .await
}

/// Leases a run's job wherever it stands in its group, unless it is held or delayed.
pub async fn take_out_of_turn(
    conn: &mut Conn,
    run: RunId,
    seconds: i32,
) -> sqlx::Result<Option<Claim>> {
    sqlx::query_as!(
        Claim,
        "update pgmq.q_jobs
         set vt = clock_timestamp() + $2::int * interval '1 second', read_ct = read_ct + 1,
             last_read_at = clock_timestamp()
         where msg_id = (select job_id from runs where id = $1) and vt <= clock_timestamp()
         returning msg_id as job, read_ct as token",
        run.0,
        seconds,
    )
    .fetch_optional(conn)
    .await
}

/// Extends the claims that still hold. A locked job is being written to, and is safe meanwhile.
pub async fn renew(conn: &mut Conn, claims: &[Claim], seconds: i32) -> sqlx::Result<()> {
    let (jobs, tokens): (Vec<_>, Vec<_>) =
        claims.iter().map(|claim| (claim.job.0, claim.token)).unzip();
    sqlx::query!(
        "update pgmq.q_jobs set vt = clock_timestamp() + $3::int * interval '1 second'
         where msg_id in (
             select msg_id from pgmq.q_jobs
             where (msg_id, read_ct) in (select * from unnest($1::bigint[], $2::int[]))
             for update skip locked)",
        &jobs,
        &tokens,
        seconds,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Gives up the claim, and offers the job again after `delay`. Its attempts are counted afresh.
pub async fn postpone(conn: &mut Conn, claim: Claim, delay: Duration) -> sqlx::Result<()> {
    hand_back(conn, claim, delay, false).await
}

/// As [`postpone`], after an attempt that failed.
pub async fn retry(conn: &mut Conn, claim: Claim, delay: Duration) -> sqlx::Result<()> {
    hand_back(conn, claim, delay, true).await
}

async fn hand_back(
    conn: &mut Conn,
    claim: Claim,
    delay: Duration,
    failed: bool,
) -> sqlx::Result<()> {
    // Raising the token fences the holder. It is no attempt, so the count's base moves with it.
    sqlx::query!(
        "update pgmq.q_jobs
         set vt = clock_timestamp() + make_interval(secs => $3), read_ct = read_ct + 1,
             headers = headers || jsonb_build_object('x-counted-from', 1 + case
                 when $4 then coalesce((headers -> 'x-counted-from')::integer, 0) else read_ct end)
         where msg_id = $1 and read_ct = $2",
        claim.job.0,
        claim.token,
        delay.as_secs_f64(),
        failed,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Removes jobs, which fences their holders, and wakes the dispatchers if others waited behind them.
pub async fn delete(conn: &mut Conn, jobs: &[JobId]) -> sqlx::Result<()> {
    sqlx::query!(
        "with gone as (
             delete from pgmq.q_jobs where msg_id = any(array(select unnest($1::bigint[])))
             returning msg_id, headers)
         select from gone, lateral (
             select pg_notify($2, '') from pgmq.q_jobs next
             where next.headers ->> 'x-pgmq-group' = gone.headers ->> 'x-pgmq-group'
               and next.msg_id > gone.msg_id
             limit 1) woken",
        jobs as _,
        WAKE,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// How many jobs there are, and the age of the oldest in seconds.
pub async fn depth_and_age(conn: &mut Conn) -> sqlx::Result<(i64, f64)> {
    sqlx::query!(
        r#"select count(*) as "depth!",
                  coalesce(extract(epoch from now() - min(enqueued_at)), 0)::float8 as "age!"
           from pgmq.q_jobs"#
    )
    .map(|row| (row.depth, row.age))
    .fetch_one(conn)
    .await
}
