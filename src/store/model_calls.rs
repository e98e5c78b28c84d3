//! What each model call used.

use chrono::{DateTime, Utc};

use super::{Conn, budgets::Hold};
use crate::domain::Money;

pub struct ModelCall<'a> {
    pub path: &'a str,
    /// The model that answered, which may not be the one that the hold was for.
    pub model: &'a str,
    pub failed: bool,
    pub input_tokens: i32,
    pub output_tokens: i32,
    pub cache_read_tokens: i32,
    pub cache_write_tokens: i32,
    pub cost: Money,
    pub milliseconds: i32,
    pub at: DateTime<Utc>,
}

/// Stores the call, and puts its cost in the place of its hold, in one round trip.
pub async fn settle(conn: &mut Conn, hold: &Hold<'_>, call: &ModelCall<'_>) -> sqlx::Result<()> {
    // Only the total outlives a person who was erased meanwhile. The commit does not wait for the
    // disk, since the one that stores the reply will.
    sqlx::query!(
        "with payer as (select id from people where id = $1 for key share),
         call as (
             insert into model_calls (person_id, run_id, agent, path, model, failed, input_tokens,
                 output_tokens, cache_read_tokens, cache_write_tokens, cost, milliseconds, created_at)
             select id, $2, $4, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16 from payer
             returning *),
         released as (
             update usage set held = held - $6 from payer
             where $5::text <> $8::text and (person_id, day, agent, model) = (payer.id, $3, $4, $5)),
         counted as (
             insert into usage as so_far (person_id, day, agent, model, calls, failures,
                 input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost)
             select person_id, $3, agent, model, 1, failed::int,
                 input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost from call
             on conflict (person_id, day, agent, model) do update
             set calls = so_far.calls + 1, failures = so_far.failures + excluded.failures,
                 input_tokens = so_far.input_tokens + excluded.input_tokens,
                 output_tokens = so_far.output_tokens + excluded.output_tokens,
                 cache_read_tokens = so_far.cache_read_tokens + excluded.cache_read_tokens,
                 cache_write_tokens = so_far.cache_write_tokens + excluded.cache_write_tokens,
                 cost = so_far.cost + excluded.cost,
                 held = so_far.held - case when $5 = $8 then $6 else 0 end)
         select from add_to_total($3, $14, -$6, null), set_config('synchronous_commit', 'off', true)",
        hold.person.0,
        hold.run.map(|run| run.0),
        hold.day,
        hold.agent,
        hold.model,
        hold.amount.0,
        call.path,
        call.model,
        call.failed,
        call.input_tokens,
        call.output_tokens,
        call.cache_read_tokens,
        call.cache_write_tokens,
        call.cost.0,
        call.milliseconds,
        call.at,
    )
    .execute(conn)
    .await
    .map(drop)
}
