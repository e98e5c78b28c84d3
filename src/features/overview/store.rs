//! Counts for the overview: the hourly totals, and on top of them the few messages since.

use chrono::{DateTime, NaiveDate, Utc};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{base::Money, db::Conn, features::reminders};

/// The newest message, if the totals do not hold it yet.
pub async fn newest_uncounted(conn: &mut Conn) -> sqlx::Result<Option<i64>> {
    sqlx::query_scalar!(
        "select max(id) from messages having max(id) > (select through from activity_mark)"
    )
    .fetch_optional(conn)
    .await
    .map(Option::flatten)
}

/// Adds up to `batch` more ids to the totals, going no further than `through`. False once there.
/// Copies that do this at once take turns, and count nothing twice.
pub async fn count_more(conn: &mut Conn, through: i64, batch: i64) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"with span as (select through as after, least(through + $2, $1) as upto
                         from activity_mark where through < $1 for update),
           counted as (
               insert into activity select it.* from span, activity_between(after, upto) it
               on conflict (hour, measure, band) do update set count = activity.count + excluded.count)
           update activity_mark set through = upto from span returning upto < $1 as "more!""#,
        through,
        batch,
    )
    .fetch_optional(conn)
    .await
    .map(|more| more == Some(true))
}

pub struct Count {
    /// How many whole periods after `since`.
    pub period: i32,
    /// Those of the table `activity`, and `lost` for parts that were not delivered.
    pub measure: String,
    pub band: i32,
    pub count: i64,
}

/// Everything from `since` on, in periods of `hours`. A failed run joins the totals only as its row
/// is deleted.
pub async fn counts(conn: &mut Conn, since: DateTime<Utc>, hours: i32) -> sqlx::Result<Vec<Count>> {
    let mark =
        sqlx::query_scalar!("select through from activity_mark").fetch_one(&mut *conn).await?;
    sqlx::query_as!(
        Count,
        r#"select floor(date_part('epoch', hour - $1) / 3600 / $2::int)::int as "period!",
                  measure as "measure!", band as "band!", sum(count)::bigint as "count!"
           from (select * from activity
                 union all select * from activity_between($3, 9223372036854775807)
                 union all select coalesce(finished_at, created_at), 'failed', 0, 1 from runs
                           where state = 'failed'
                 union all select created_at, 'lost', 0, 1 from final_parts where state = 'failed') it
           where hour >= $1 group by 1, 2, 3"#,
        since,
        hours,
        mark,
    )
    .fetch_all(conn)
    .await
}

/// What everyone spent on each day from `first` to `last`, people since erased included.
pub async fn spending(
    conn: &mut Conn,
    first: NaiveDate,
    last: NaiveDate,
) -> sqlx::Result<Vec<(NaiveDate, Money)>> {
    sqlx::query!(
        r#"select $1::date + days as "day!",
                  (select coalesce(sum(cost), 0)::bigint from day_totals where day = $1 + days) as "cost!"
           from generate_series(0, $2::date - $1) days order by 1"#,
        first,
        last,
    )
    .map(|row| (row.day, Money(row.cost)))
    .fetch_all(conn)
    .await
}

#[derive(Serialize, ToSchema)]
pub struct Present {
    pub people: i64,
    pub live_reminders: i64,
    pub open_runs: i64,
    pub queued_jobs: i64,
    pub oldest_job_at: Option<DateTime<Utc>>,
}

pub async fn present(conn: &mut Conn) -> sqlx::Result<Present> {
    let live_reminders = reminders::count_live(conn).await?;
    sqlx::query!(
        r#"select (select count(*) from people) as "people!",
                  (select count(*) from runs where state = 'open') as "open_runs!",
                  count(*) as "queued_jobs!", min(enqueued_at) as oldest_job_at
           from pgmq.q_jobs"#
    )
    .map(|row| Present {
        people: row.people,
        live_reminders,
        open_runs: row.open_runs,
        queued_jobs: row.queued_jobs,
        oldest_job_at: row.oldest_job_at,
    })
    .fetch_one(conn)
    .await
}
