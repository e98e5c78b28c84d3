//! Deletes old records a batch at a time. Ids rise with time, so each batch looks only at the first
//! rows by primary key: no table needs an index for this, and none is ever scanned.

use chrono::{DateTime, Utc};

use crate::db::Conn;

#[derive(Debug, Clone, Copy)]
pub enum Records {
    Media,
    Journals,
    /// What providers said of failed model calls. The calls themselves stay.
    ProviderErrors,
    Messages,
    /// Finished runs, with their requests and steps, once none of their messages is left.
    Runs,
    Receipts,
    Approvals,
    /// The pages that hold answers too long for a text.
    LongAnswers,
    /// Those of which every message has gone.
    Summaries,
    /// With the replies that were kept for them.
    IdempotencyKeys,
}

/// Deletes up to `limit` records older than `before`, and counts them.
pub async fn prune(
    conn: &mut Conn,
    records: Records,
    before: DateTime<Utc>,
    limit: i64,
) -> sqlx::Result<u64> {
    let query = match records {
        Records::Media => sqlx::query!(
            "delete from media where id in (
                 select id from media where created_at < $1 limit $2 for update skip locked)",
            before,
            limit
        ),
        Records::Journals => sqlx::query!(
            "delete from journal using runs
             where (run_id, path) in (select run_id, path from journal order by run_id limit $2)
               and runs.id = run_id and state <> 'open' and said_at < $1",
            before,
            limit
        ),
        Records::ProviderErrors => sqlx::query!(
            "update model_calls set error = null where id in (
                 select id from model_calls where error is not null
                 and not exists(select from runs where id = run_id and said_at >= $1)
                 limit $2 for no key update skip locked)",
            before,
            limit
        ),
        Records::Messages => sqlx::query!(
            "delete from messages where sent_at < $1
             and id in (select id from messages order by id limit $2)",
            before,
            limit
        ),
        Records::Runs => sqlx::query!(
            "delete from runs where said_at < $1 and state <> 'open'
             and id in (select id from runs order by id limit $2)
             and not exists(select from messages where run_id = runs.id)",
            before,
            limit
        ),
        Records::Receipts => sqlx::query!(
            "delete from changes where created_at < $1
             and id in (select id from changes order by id limit $2)",
            before,
            limit
        ),
        Records::Approvals => sqlx::query!(
            "delete from approvals where expires_at < $1
             and id in (select id from approvals order by id limit $2)",
            before,
            limit
        ),
        Records::LongAnswers => sqlx::query!(
            "delete from pages where updated_at < $1
             and id in (select id from pages where kind = 'answer' order by id limit $2)",
            before,
            limit
        ),
        Records::Summaries => sqlx::query!(
            "update threads set summary = null, summary_epoch = summary_epoch + 1 where id in (
                 select id from threads where summary is not null
                 and not exists(select from messages where id = summarised_through)
                 limit $1 for no key update skip locked)",
            limit
        ),
        Records::IdempotencyKeys => sqlx::query!(
            "delete from idempotency_keys where (person_id, key) in (
                 select person_id, key from idempotency_keys where created_at < $1
                 limit $2 for update skip locked)",
            before,
            limit
        ),
    };
    query.execute(conn).await.map(|done| done.rows_affected())
}
