//! The PGMQ queue. A job's `read_ct` is its fencing token: whoever holds an older one has lost it.

use std::time::Duration;

use serde_json::Value;

use super::Conn;
use crate::domain::JobId;

/// The channel on which dispatchers are told that a job can be taken.
pub const WAKE: &str = "jobs";

/// One holder's claim on a job.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Claim {
    pub job: JobId,
    pub token: i32,
}

pub struct Sent {
    pub job: JobId,
    pub held: bool,
}

/// Adds a job. If it is first in its group it is held for `hold` seconds, when given. Otherwise
/// the dispatchers are woken once the transaction commits.
pub async fn send(
    conn: &mut Conn,
    job: &Value,
    group: &str,
    hold: Option<i32>,
) -> sqlx::Result<Sent> {
    // The row that `pgmq.send` would write, without its planning the statement anew each time.
    sqlx::query!(
        r#"with place as materialized (
               select $3::int is not null and not exists(
                   select from pgmq.q_jobs where headers ->> 'x-pgmq-group' = $2) as held),
           job as (
               insert into pgmq.q_jobs (vt, message, headers)
               select clock_timestamp() + make_interval(secs => case when held then $3 else 0 end),
                      $1, jsonb_build_object('x-pgmq-group', $2::text)
               from place returning msg_id)
           select msg_id as "job!", held as "held!",
                  case when not held then pg_notify($4, '')::text end as _woken
           from job, place"#,
        job,
        group,
        hold,
        WAKE,
    )
    .map(|row| Sent { job: row.job.into(), held: row.held })
    .fetch_one(conn)
    .await
}

/// Leases the oldest job of up to `limit` groups.
pub async fn take(conn: &mut Conn, seconds: i32, limit: i32) -> sqlx::Result<Vec<(Claim, Value)>> {
    sqlx::query!(
        r#"select msg_id as "job!", read_ct as "token!", message as "message!"
           from pgmq.read_grouped_head('jobs', $1, $2)"#,
        seconds,
        limit,
    )
    .map(|row| (Claim { job: row.job.into(), token: row.token }, row.message))
    .fetch_all(conn)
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

/// Gives up the claim, and offers the job again after `delay`.
pub async fn postpone(conn: &mut Conn, claim: Claim, delay: Duration) -> sqlx::Result<()> {
    sqlx::query!(
        "update pgmq.q_jobs
         set vt = clock_timestamp() + make_interval(secs => $3), read_ct = read_ct + 1
         where msg_id = $1 and read_ct = $2",
        claim.job.0,
        claim.token,
        delay.as_secs_f64(),
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Removes a job, which fences its holder, and wakes the dispatchers if another waited behind it.
pub async fn delete(conn: &mut Conn, job: JobId) -> sqlx::Result<()> {
    sqlx::query!(
        "with gone as (delete from pgmq.q_jobs where msg_id = $1 returning headers)
         select from gone, lateral (
             select pg_notify($2, '') from pgmq.q_jobs next
             where next.headers ->> 'x-pgmq-group' = gone.headers ->> 'x-pgmq-group'
               and next.msg_id > $1
             limit 1) woken",
        job.0,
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
