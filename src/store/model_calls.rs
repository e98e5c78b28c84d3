//! What each model call used.

use chrono::{DateTime, Utc};

use super::Conn;
use crate::domain::{PersonId, RunId};

pub struct ModelCall<'a> {
    pub person: PersonId,
    pub run: Option<RunId>,
    pub path: &'a str,
    pub agent: &'a str,
    pub model: &'a str,
    pub failed: bool,
    pub input_tokens: i32,
    pub output_tokens: i32,
    pub cache_read_tokens: i32,
    pub cache_write_tokens: i32,
    pub milliseconds: i32,
    pub at: DateTime<Utc>,
}

pub async fn insert(conn: &mut Conn, call: &ModelCall<'_>) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into model_calls (person_id, run_id, path, agent, model, failed, input_tokens,
             output_tokens, cache_read_tokens, cache_write_tokens, milliseconds, created_at)
         values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
        call.person.0,
        call.run.map(|run| run.0),
        call.path,
        call.agent,
        call.model,
        call.failed,
        call.input_tokens,
        call.output_tokens,
        call.cache_read_tokens,
        call.cache_write_tokens,
        call.milliseconds,
        call.at,
    )
    .execute(conn)
    .await
    .map(drop)
}
