//! What each model call used.

use anyhow::Result;
use async_trait::async_trait;
use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::types::Json;

use super::{Conn, batch::Batched, budgets::Hold};
use crate::domain::Money;

/// Storing it puts its cost in the place of its hold.
#[derive(Serialize)]
pub struct ModelCall {
    #[serde(flatten)]
    pub hold: Hold,
    pub path: String,
    /// The model that answered, which may not be the one that the hold was for.
    pub answered_by: String,
    pub failed: bool,
    pub input_tokens: i32,
    pub output_tokens: i32,
    pub cache_read_tokens: i32,
    pub cache_write_tokens: i32,
    pub cost: Money,
    pub milliseconds: i32,
    pub at: DateTime<Utc>,
}

#[async_trait]
impl Batched for ModelCall {
    type Outcome = ();

    async fn together(conn: &mut Conn, batch: &[&Self]) -> Result<Vec<Option<()>>> {
        let Some(day) = batch.first().map(|call| call.hold.day) else { return Ok(Vec::new()) };
        let calls: Vec<_> = batch.iter().filter(|call| call.hold.day == day).collect();
        let spent: Money = calls.iter().map(|call| call.cost).sum();
        let held: Money = calls.iter().map(|call| call.hold.estimate).sum();
        // Only the total outlives a person who is erased meanwhile. The commit does not wait for the
        // disk, since the one that stores the reply will.
        sqlx::query!(
            "with call as (
                 select call.* from jsonb_to_recordset($1) as call(
                     person bigint, run uuid, agent text, model text, estimate bigint, path text,
                     answered_by text, failed boolean, input_tokens integer, output_tokens integer,
                     cache_read_tokens integer, cache_write_tokens integer, cost bigint,
                     milliseconds integer, at timestamptz),
                 lateral (select from people where id = person for key share skip locked) payer),
             stored as (
                 insert into model_calls (person_id, run_id, agent, path, model, failed, input_tokens,
                     output_tokens, cache_read_tokens, cache_write_tokens, cost, milliseconds,
                     created_at)
                 select person, run, agent, path, answered_by, failed, input_tokens, output_tokens,
                     cache_read_tokens, cache_write_tokens, cost, milliseconds, at
                 from call),
             counted as (
                 insert into usage as so_far (person_id, day, agent, model, calls, failures,
                     input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost, held)
                 select person, $2, agent, model, sum(calls), sum(failures), sum(input), sum(output),
                     sum(read), sum(written), sum(cost), sum(held)
                 from (select person, agent, answered_by, 1, failed::int, input_tokens, output_tokens,
                           cache_read_tokens, cache_write_tokens, cost, 0 from call
                       union all
                       select person, agent, model, 0, 0, 0, 0, 0, 0, 0, -estimate from call
                 ) change (person, agent, model, calls, failures, input, output, read, written,
                           cost, held)
                 group by person, agent, model order by person, agent, model
                 on conflict (person_id, day, agent, model) do update
                 set calls = so_far.calls + excluded.calls,
                     failures = so_far.failures + excluded.failures,
                     input_tokens = so_far.input_tokens + excluded.input_tokens,
                     output_tokens = so_far.output_tokens + excluded.output_tokens,
                     cache_read_tokens = so_far.cache_read_tokens + excluded.cache_read_tokens,
                     cache_write_tokens = so_far.cache_write_tokens + excluded.cache_write_tokens,
                     cost = so_far.cost + excluded.cost, held = so_far.held + excluded.held)
             select from add_to_total($2, $3, $4, null), set_config('synchronous_commit', 'off', true)",
            Json(&calls) as _,
            day,
            spent.0,
            -held.0,
        )
        .execute(conn)
        .await?;
        Ok(batch.iter().map(|call| (call.hold.day == day).then_some(())).collect())
    }
}
