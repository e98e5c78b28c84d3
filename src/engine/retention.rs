//! Deletes records past their retention, in batches small enough not to delay a text. Ids rise with
//! time, so each batch reads only the first rows by primary key and needs no other index.

use std::time::Duration;

use chrono::{DateTime, Utc};
use sqlx::{Postgres, postgres::PgArguments, query::Query};
use tokio::time::sleep;

use super::services::Services;
use crate::base::config::Retention;

const BATCH: i64 = 500;
pub const BETWEEN_BATCHES: Duration = Duration::from_millis(50);

/// Deletes up to a number of the records from before a time.
pub type DeleteBatch = fn(DateTime<Utc>, i64) -> Query<'static, Postgres, PgArguments>;

/// `kept_for` is `None` for records that are kept for ever.
pub async fn prune(
    services: &Services,
    records: &'static str,
    kept_for: Option<Duration>,
    batch: DeleteBatch,
) -> sqlx::Result<()> {
    let Some(before) = kept_for.map(|it| services.clock.now() - it) else { return Ok(()) };
    loop {
        let done = batch(before, BATCH).execute(&mut *services.conn().await?).await?;
        match done.rows_affected() {
            0 => return Ok(()),
            deleted => tracing::info!(records, deleted, "pruned"),
        }
        sleep(BETWEEN_BATCHES).await;
    }
}

/// Messages go before the other records that quote them.
pub async fn prune_all(services: &Services) -> sqlx::Result<()> {
    let Retention { messages, media, journals } = services.config.retention;
    let shortest = journals.into_iter().chain(messages).min();
    let rules: [(_, _, DeleteBatch); _] = [
        ("media", media, |before, limit| {
            sqlx::query!(
                "delete from media where id in (
                 select id from media where created_at < $1 limit $2 for update skip locked)",
                before,
                limit
            )
        }),
        ("journals", journals, |before, limit| {
            sqlx::query!(
                "delete from journal using runs
             where (run_id, path) in (select run_id, path from journal order by run_id limit $2)
               and runs.id = run_id and state <> 'open' and said_at < $1",
                before,
                limit
            )
        }),
        ("model requests", shortest, |before, limit| {
            sqlx::query!(
                "delete from model_attempts where (call_id, position) in (
                 select call_id, position from model_attempts order by call_id
                 limit $2 for update skip locked)
             and coalesce((select said_at < $1 from model_calls call join runs on runs.id = run_id
                           where call.id = call_id), true)",
                before,
                limit
            )
        }),
        ("provider errors", shortest, |before, limit| {
            sqlx::query!(
                "update model_calls set error = null where id in (
                 select id from model_calls where error is not null
                 and not exists(select from runs where id = run_id and said_at >= $1)
                 limit $2 for no key update skip locked)",
                before,
                limit
            )
        }),
        ("messages", messages, |before, limit| {
            sqlx::query!(
                "delete from messages where sent_at < $1
             and id in (select id from messages order by id limit $2)",
                before,
                limit
            )
        }),
        ("runs", messages, |before, limit| {
            sqlx::query!(
                "delete from runs where said_at < $1 and state <> 'open'
             and id in (select id from runs order by id limit $2)
             and not exists(select from messages where run_id = runs.id)",
                before,
                limit
            )
        }),
        ("receipts", messages, |before, limit| {
            sqlx::query!(
                "delete from changes where created_at < $1
             and id in (select id from changes order by id limit $2)",
                before,
                limit
            )
        }),
        ("approvals", messages, |before, limit| {
            sqlx::query!(
                "delete from approvals where expires_at < $1
             and id in (select id from approvals order by id limit $2)",
                before,
                limit
            )
        }),
        ("summaries", messages, |_, limit| {
            sqlx::query!(
                "update threads set summary = null, summary_epoch = summary_epoch + 1 where id in (
                 select id from threads where summary is not null
                 and not exists(select from messages where id = summarised_through)
                 limit $1 for no key update skip locked)",
                limit
            )
        }),
    ];
    let mut outcome = Ok(());
    for (records, kept_for, batch) in rules {
        outcome = outcome.and(prune(services, records, kept_for, batch).await);
    }
    outcome
}
