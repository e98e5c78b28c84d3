//! The one way to change what is spent and held. Each write adds its entries to their people's
//! usage and to the day's total, in one statement.

use chrono::NaiveDate;
use serde::Serialize;
use sqlx::types::Json;

use super::model_calls::ModelCall;
use crate::{
    base::{Money, PersonId},
    db::Conn,
};

/// Whose use of what. Texts have an empty agent and model.
#[derive(Serialize)]
pub struct LedgerLine<'a> {
    pub person: PersonId,
    pub day: NaiveDate,
    pub agent: &'a str,
    pub model: &'a str,
    #[serde(flatten)]
    pub added: Amounts,
}

/// A negative amount takes an earlier one back.
#[derive(Default, Serialize)]
pub struct Amounts {
    pub calls: i32,
    pub failures: i32,
    pub input_tokens: i32,
    pub output_tokens: i32,
    pub cache_read_tokens: i32,
    pub cache_write_tokens: i32,
    pub segments: i32,
    pub cost: Money,
    pub held: Money,
    /// How long a new hold's call may take.
    pub held_for_seconds: Option<f64>,
}

/// Adds the entries in `$1`, provided that the query named `go` gives a row, and says if it did.
///
/// Rows of `usage` are locked in one order, so writers cannot deadlock. Only the total takes the
/// entry of someone who is erased, and it goes to any row of the day that nobody has locked.
macro_rules! add_entries {
    ($with:literal, $($argument:expr),+ $(,)?) => {
        sqlx::query_scalar!(
            $with + r#",
            entry as (
                select *, clock_timestamp() + make_interval(secs => held_for_seconds) as held_until
                from jsonb_to_recordset($1) as entry(
                    person bigint, day date, agent text, model text, calls integer, failures integer,
                    input_tokens integer, output_tokens integer, cache_read_tokens integer,
                    cache_write_tokens integer, segments integer, cost bigint, held bigint,
                    held_for_seconds float8)
                where exists(select from go)),
            each_person as (
                insert into usage as so_far (person_id, day, agent, model, calls, failures, input_tokens,
                    output_tokens, cache_read_tokens, cache_write_tokens, segments, cost, held,
                    held_until)
                select person, day, agent, model, sum(calls), sum(failures), sum(input_tokens),
                    sum(output_tokens), sum(cache_read_tokens), sum(cache_write_tokens),
                    sum(segments), sum(cost), sum(held), max(held_until)
                from entry,
                    lateral (select from people where id = person for key share skip locked) payer
                group by 1, 2, 3, 4 order by 1, 2, 3, 4
                on conflict (person_id, day, agent, model) do update
                set calls = so_far.calls + excluded.calls, failures = so_far.failures + excluded.failures,
                    input_tokens = so_far.input_tokens + excluded.input_tokens,
                    output_tokens = so_far.output_tokens + excluded.output_tokens,
                    cache_read_tokens = so_far.cache_read_tokens + excluded.cache_read_tokens,
                    cache_write_tokens = so_far.cache_write_tokens + excluded.cache_write_tokens,
                    segments = so_far.segments + excluded.segments, cost = so_far.cost + excluded.cost,
                    held = so_far.held + excluded.held,
                    held_until = greatest(so_far.held_until, excluded.held_until)),
            everyone as (
                insert into day_totals as so_far (day, id, cost, held, held_until)
                overriding system value
                select day,
                    coalesce((select id from day_totals where day = entry.day
                              limit 1 for update skip locked), nextval('day_totals_id_seq')),
                    sum(cost), sum(held), max(held_until)
                from entry group by day
                on conflict (day, id) do update
                set cost = so_far.cost + excluded.cost, held = so_far.held + excluded.held,
                    held_until = greatest(so_far.held_until, excluded.held_until))
            select exists(select from go) as "added!""#,
            $($argument),+
        )
    };
}

pub async fn add(conn: &mut Conn, entries: &[LedgerLine<'_>]) -> sqlx::Result<()> {
    if !entries.is_empty() {
        add_entries!("with go as (select)", Json(entries) as _).fetch_one(conn).await?;
    }
    Ok(())
}

/// Adds holds, unless the sum of all holds ever taken has reached `limit`. The commit does not wait
/// for the disk.
pub async fn add_holds(
    conn: &mut Conn,
    holds: &[LedgerLine<'_>],
    limit: Money,
) -> sqlx::Result<bool> {
    let held: Money = holds.iter().map(|hold| hold.added.held).sum();
    add_entries!(
        "with go as (
             update holds_taken set amount = amount + $2 where only_row and amount < $3
             returning set_config('synchronous_commit', 'off', true))",
        Json(holds) as _,
        held.0,
        limit.0,
    )
    .fetch_one(conn)
    .await
}

/// Stores model calls together with their attempts and their entries. The commit does not wait for
/// the disk, since the one that stores the reply will.
pub async fn add_calls(
    conn: &mut Conn,
    calls: &[&ModelCall],
    entries: &[LedgerLine<'_>],
) -> sqlx::Result<()> {
    let (mut places, mut positions, mut attempts) = (Vec::new(), Vec::new(), Vec::new());
    for (place, call) in (1_i64..).zip(calls) {
        for (position, attempt) in (0_i32..).zip(&call.attempts) {
            places.push(place);
            positions.push(position);
            attempts.push(attempt);
        }
    }
    let times: Vec<_> = attempts.iter().map(|it| it.milliseconds).collect();
    let statuses: Vec<_> = attempts.iter().map(|it| it.status.map(i32::from)).collect();
    let models: Vec<_> = attempts.iter().map(|it| it.model.as_str()).collect();
    let problems: Vec<_> = attempts.iter().map(|it| it.problem.as_deref()).collect();
    let requests: Vec<_> = attempts.iter().map(|it| it.request.as_str()).collect();
    let responses: Vec<_> = attempts.iter().map(|it| it.response.as_deref()).collect();
    add_entries!(
        "with go as (select set_config('synchronous_commit', 'off', true)),
         call as (
             select nextval('model_calls_id_seq') as id, call.*
             from rows from (jsonb_to_recordset($2) as (
                 person bigint, run uuid, agent text, path text, answered_by text, failed boolean,
                 input_tokens integer, output_tokens integer, cache_read_tokens integer,
                 cache_write_tokens integer, cost bigint, milliseconds integer, at timestamptz,
                 error text)) with ordinality call,
             lateral (select from people where id = person for key share skip locked) payer),
         stored as (
             insert into model_calls (id, person_id, run_id, agent, path, model, failed,
                 input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost,
                 milliseconds, created_at, error)
             overriding system value
             select id, person, run, agent, path, answered_by, failed, input_tokens, output_tokens,
                 cache_read_tokens, cache_write_tokens, cost, milliseconds, at, error
             from call),
         kept as (
             insert into model_attempts (call_id, position, milliseconds, status, model, problem,
                 request, response)
             select id, position, took, status, model, problem, request, response
             from unnest($3::bigint[], $4::integer[], $5::integer[], $6::integer[], $7::text[],
                         $8::text[], $9::text[], $10::text[])
                 as attempt(place, position, took, status, model, problem, request, response)
             join call on ordinality = place
             where keeps_attempts(person, run))",
        Json(entries) as _,
        Json(calls) as _,
        &places as _,
        &positions as _,
        &times as _,
        &statuses as _,
        &models as _,
        &problems as _,
        &requests as _,
        &responses as _,
    )
    .fetch_one(conn)
    .await
    .map(drop)
}

/// Keeps `amount` from counting toward the shared cap once its spender's own rows are gone.
pub async fn add_overspent(conn: &mut Conn, day: NaiveDate, amount: Money) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into day_totals (day, cost, held, overspent) values ($1, 0, 0, $2)",
        day,
        amount.0
    )
    .execute(conn)
    .await
    .map(drop)
}
