//! What a run left behind, from which its timeline is drawn.

use chrono::{DateTime, Utc};
use serde::Serialize;
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{db::Conn, engine::run::JournalPath};

#[derive(Serialize, ToSchema)]
pub struct Call {
    /// `GET /runs/{id}/calls/{call}` gives what it sent and got back.
    pub id: i64,
    /// Its place in the run, such as `classify` or `step/0/turn/1`.
    pub path: String,
    pub agent: String,
    pub model: String,
    pub failed: bool,
    /// Why it failed, with the provider's own message. Kept no longer than the run's journal.
    pub error: Option<String>,
    /// Whether it answered, but with a refusal or a reply that was cut off. Known for as long as
    /// its requests are kept.
    pub incomplete: bool,
    /// Those read from the cache and written to it excluded.
    pub input_tokens: i32,
    pub output_tokens: i32,
    pub cache_read_tokens: i32,
    pub cache_write_tokens: i32,
    pub cost_usd: f64,
    pub started_at: DateTime<Utc>,
    pub finished_at: DateTime<Utc>,
}

pub async fn model_calls(conn: &mut Conn, run: Uuid) -> sqlx::Result<Vec<Call>> {
    sqlx::query_as!(
        Call,
        r#"select id, path, agent, model, failed, error, input_tokens, output_tokens,
                  cache_read_tokens, cache_write_tokens, cost / 1e6::float8 as "cost_usd!",
                  not failed and (select problem from model_attempts where call_id = model_calls.id
                                  order by position desc limit 1) is not null as "incomplete!",
                  created_at as finished_at,
                  created_at - milliseconds * interval '1 millisecond' as "started_at!"
           from model_calls where run_id = $1 order by id"#,
        run
    )
    .fetch_all(conn)
    .await
}

pub struct Entry {
    pub path: JournalPath,
    /// JSON.
    pub value: String,
    pub tool: Option<String>,
    pub effect: Option<String>,
    pub untrusted: bool,
    pub created_at: DateTime<Utc>,
}

/// In the order written.
pub async fn journal(conn: &mut Conn, run: Uuid) -> sqlx::Result<Vec<Entry>> {
    sqlx::query_as!(
        Entry,
        r#"select path, value::text as "value!", tool, effect, untrusted, created_at
           from journal where run_id = $1 order by position"#,
        run
    )
    .fetch_all(conn)
    .await
}

#[derive(Serialize, ToSchema)]
pub struct Receipt {
    pub text: String,
    pub undone: bool,
}

pub async fn receipts(conn: &mut Conn, run: Uuid) -> sqlx::Result<Vec<Receipt>> {
    sqlx::query_as!(
        Receipt,
        r#"select unquoted(receipt) as "text!", undone from changes where run_id = $1 order by id"#,
        run
    )
    .fetch_all(conn)
    .await
}

/// Whether the run changed anything, or set out to change something outside the database.
pub async fn has_acted(conn: &mut Conn, run: Uuid) -> sqlx::Result<bool> {
    Ok(receipts(conn, run).await?.iter().any(|receipt| !receipt.undone)
        || journal(conn, run).await?.iter().any(|entry| entry.path.intent_of().is_some()))
}
