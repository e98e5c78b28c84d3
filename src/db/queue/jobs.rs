//! The PGMQ queue, changed only through PGMQ's own functions. A job's `read_ct` is its fencing
//! token: whoever holds an older one has lost the job.
//!
//! The queue can grow from empty to thousands of jobs in a second, and a plan that was made for an
//! empty queue reads all of it. So no statement may read the table once for each job.

use std::time::Duration;

use chrono::{DateTime, Utc};
use futures::stream::BoxStream;
use serde_json::{Value, json};

use crate::{base::JobId, db::Conn};

/// The channel on which dispatchers are told that a job can be taken.
pub const WAKE: &str = "jobs";
/// How long a job stays with a holder that has gone silent.
pub const LEASE: Duration = Duration::from_secs(LEASE_SECONDS as u64);
const LEASE_SECONDS: i32 = 10;

/// One holder's claim on a job.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Claim {
    pub job: JobId,
    /// How often the job had been read from the queue when it was claimed.
    pub token: i32,
}

#[derive(Clone)]
pub struct NewJob {
    pub job: Value,
    pub group: String,
    /// Whether the sender wants to do it, if it is first in its group. Only one job of a group may
    /// ask for that at a time.
    pub claim: bool,
    /// How long it must wait, if it is not claimed.
    pub delay: Duration,
}

pub struct Sent {
    pub job: JobId,
    pub claim: Option<Claim>,
}

/// Adds jobs, in order. Unless all are claimed, the commit wakes the dispatchers.
pub async fn send(conn: &mut Conn, jobs: &[NewJob]) -> sqlx::Result<Vec<Sent>> {
    let busy = busy_groups(conn, jobs).await?;
    let start = |job: &NewJob| match job.claim && !busy.contains(&job.group) {
        true => (true, LEASE),
        false => (false, job.delay),
    };
    let mut sent = Vec::new();
    for alike in jobs.chunk_by(|one, next| start(one) == start(next)) {
        let (is_claimed, delay) = start(&alike[0]);
        let (messages, headers): (Vec<_>, Vec<_>) =
            alike.iter().map(|it| (it.job.clone(), json!({"x-pgmq-group": it.group}))).unzip();
        let ids = sqlx::query_scalar!(
            r#"select id as "id!: JobId"
               from pgmq.send_batch(
                        'jobs', $1::jsonb[], $2::jsonb[], clock_timestamp() + make_interval(secs => $3)
                    ) id,
                    (select case when not $4 then pg_notify($5, '')::text end) woken
               order by id"#,
            &messages,
            &headers,
            delay.as_secs_f64(),
            is_claimed,
            WAKE,
        );
        for job in ids.fetch_all(&mut *conn).await? {
            sent.push(Sent { job, claim: is_claimed.then_some(Claim { job, token: 0 }) });
        }
    }
    Ok(sent)
}

/// Of the groups in which `jobs` want a claim, those that have a job already.
async fn busy_groups(conn: &mut Conn, jobs: &[NewJob]) -> sqlx::Result<Vec<String>> {
    let groups: Vec<_> = jobs.iter().filter(|it| it.claim).map(|it| it.group.clone()).collect();
    if groups.is_empty() {
        return Ok(groups);
    }
    sqlx::query_scalar!(
        r#"select headers ->> 'x-pgmq-group' as "group!" from pgmq.q_jobs
           where headers ->> 'x-pgmq-group' = any($1)"#,
        &groups
    )
    .fetch_all(conn)
    .await
}

/// Whether the same job is in the queue, waiting or held.
pub async fn is_queued(conn: &mut Conn, job: &NewJob) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select exists(select from pgmq.q_jobs
                         where headers ->> 'x-pgmq-group' = $1 and message = $2) as "queued!""#,
        job.group,
        job.job,
    )
    .fetch_one(conn)
    .await
}

/// The claims that still hold, which they then do until the transaction ends.
pub async fn fence(conn: &mut Conn, claims: &[Claim]) -> sqlx::Result<Vec<Claim>> {
    let (jobs, tokens) = columns(claims);
    // The subqueries hide the arrays' length, or Postgres would plan this again for each call.
    let holding = sqlx::query_scalar!(
        r#"select number as "number!"
           from unnest((select $1::bigint[]), (select $2::int[]))
               with ordinality claim(job, token, number)
           join pgmq.q_jobs on (msg_id, read_ct) = (job, token)
           where msg_id = any((select $1)::bigint[]) for update of q_jobs"#,
        &jobs,
        &tokens,
    );
    let numbers = holding.fetch_all(conn).await?;
    Ok(numbers.into_iter().map(|number| claims[number as usize - 1]).collect())
}

/// Leases the oldest job of up to `limit` groups.
pub async fn take(conn: &mut Conn, limit: i32) -> sqlx::Result<Vec<(Claim, Value)>> {
    sqlx::query!(
        r#"select msg_id as "job!", read_ct as "token!", message as "message!"
           from pgmq.read_grouped_head('jobs', $1, $2)"#,
        LEASE_SECONDS,
        limit,
    )
    .map(|row| (Claim { job: row.job.into(), token: row.token }, row.message))
    .fetch_all(conn)
    .await
}

/// Leases this very job wherever it stands in its group, unless it is held or delayed.
pub async fn take_out_of_turn(conn: &mut Conn, job: &Value) -> sqlx::Result<Option<Claim>> {
    sqlx::query_as!(
        Claim,
        r#"select msg_id as "job!", read_ct as "token!" from pgmq.read('jobs', $1, 1, $2)"#,
        LEASE_SECONDS,
        job,
    )
    .fetch_optional(conn)
    .await
}

/// Hides the jobs whose claims still hold for `time`. It skips any that another transaction has
/// locked, since nobody can take those meanwhile.
pub async fn hide(conn: &mut Conn, claims: &[Claim], time: Duration) -> sqlx::Result<()> {
    let (jobs, tokens) = columns(claims);
    sqlx::query_scalar!(
        "select count(*) from pgmq.set_vt(
             'jobs',
             array(select msg_id from pgmq.q_jobs
                   where (msg_id, read_ct) in (select * from unnest($1::bigint[], $2::int[]))
                   for update skip locked),
             clock_timestamp() + make_interval(secs => $3))",
        &jobs,
        &tokens,
        time.as_secs_f64(),
    )
    .persistent(false)
    .fetch_one(conn)
    .await
    .map(drop)
}

/// Removes jobs, which fences their holders, and wakes the dispatchers if others remain in their groups.
pub async fn delete(conn: &mut Conn, jobs: &[JobId]) -> sqlx::Result<()> {
    sqlx::query_scalar!(
        "select (select count(*) from pgmq.delete('jobs', $1::bigint[]))
              + (select count(pg_notify($2, '')) where exists(
                     select from pgmq.q_jobs
                     where msg_id <> all($1) and headers ->> 'x-pgmq-group' = any(array(
                         select headers ->> 'x-pgmq-group' from pgmq.q_jobs
                         where msg_id = any($1)))))",
        jobs as _,
        WAKE,
    )
    .fetch_one(conn)
    .await
    .map(drop)
}

pub struct Queued {
    pub id: JobId,
    pub job: Value,
    pub group: String,
    pub enqueued_at: DateTime<Utc>,
    /// While a worker holds it or it waits for a retry.
    pub held_until: Option<DateTime<Utc>>,
}

/// Every job after the id `after`, oldest first.
pub fn queued(conn: &mut Conn, after: i64) -> BoxStream<'_, sqlx::Result<Queued>> {
    sqlx::query_as!(
        Queued,
        r#"select msg_id as id, message as "job!", headers ->> 'x-pgmq-group' as "group!", enqueued_at,
                  case when vt > clock_timestamp() then vt end as held_until
           from pgmq.q_jobs where msg_id > $1 order by msg_id"#,
        after
    )
    .fetch(conn)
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

fn columns(claims: &[Claim]) -> (Vec<i64>, Vec<i32>) {
    claims.iter().map(|claim| (claim.job.0, claim.token)).unzip()
}
