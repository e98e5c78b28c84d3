//! Runs with their steps and what they used, newest first.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::choices;
use crate::{
    base::{self, RunId},
    db::Conn,
    http::admin::paging::Window,
};

#[derive(Serialize, ToSchema)]
pub struct Run {
    pub id: Uuid,
    pub person_id: i64,
    pub person_name: Option<String>,
    pub thread_id: i64,
    pub address: String,
    /// `text`, `command`, `approval` or `scheduled`.
    pub kind: String,
    pub request: String,
    pub untrusted: bool,
    /// `open`, `done`, `failed`, `cancelled`, or `merged` into the run before it.
    pub state: String,
    /// How often it was taken from the queue.
    pub attempts: i32,
    /// The run that the operator started in its place.
    pub retried_as: Option<Uuid>,
    pub created_at: DateTime<Utc>,
    pub finished_at: Option<DateTime<Utc>>,
    pub model_calls: i64,
    /// Those read from the cache and written to it included.
    pub input_tokens: i64,
    pub output_tokens: i64,
    /// Of its model calls and its SMS.
    pub cost_usd: f64,
    /// The plan. Empty when code or the classifier answered.
    #[schema(value_type = Vec<Step>)]
    pub steps: Json<Vec<Step>>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Step {
    pub position: i32,
    pub agent: String,
    pub task: String,
    pub depends_on: Vec<i32>,
    /// `waiting`, `running`, `done`, `failed` or `skipped`.
    pub state: String,
    pub result: Option<String>,
    pub untrusted: bool,
    pub started_at: Option<DateTime<Utc>>,
    pub finished_at: Option<DateTime<Utc>>,
}

choices!(State: Open, Done, Failed, Cancelled, Merged);
choices!(Kind: Text, Command, Approval, Scheduled);

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    #[serde(skip)]
    id: Option<Uuid>,
    pub person: Option<i64>,
    pub thread: Option<i64>,
    #[param(inline)]
    pub state: Option<State>,
    #[param(inline)]
    pub kind: Option<Kind>,
}

pub async fn list(
    conn: &mut Conn,
    filter: &Filter,
    window: Window<Uuid>,
) -> sqlx::Result<Vec<Run>> {
    // Runs are indexed by person and not by thread, and the planner must know whose to choose well.
    let owner = match filter.thread {
        Some(thread) => {
            let owner = sqlx::query_scalar!("select person_id from threads where id = $1", thread);
            owner.fetch_optional(&mut *conn).await?
        }
        None => None,
    };
    sqlx::query_as!(
        Run,
        r#"select run.id as "id!", person_id as "person_id!", thread_id as "thread_id!",
                  address as "address!", kind as "kind!", request as "request!",
                  untrusted as "untrusted!", state as "state!", attempts as "attempts!",
                  retried_as, created_at as "created_at!", finished_at,
                  (select name from people where id = person_id) as person_name,
                  used.calls as "model_calls!", used.input as "input_tokens!",
                  used.output as "output_tokens!",
                  (used.cost + (select coalesce(sum(cost), 0) from outbox where message_id in (
                      select id from messages where run_id = run.id))) / 1e6::float8 as "cost_usd!",
                  (select coalesce(jsonb_agg(step order by position), '[]')
                   from steps step where run_id = run.id) as "steps!: _"
           from (select * from runs
                 where ($1::uuid is null or id = $1) and ($2::bigint is null or person_id = $2)
                   and ($3::bigint is null or thread_id = $3 and person_id = $8)
                   and ($4::text is null or state = $4) and ($5::text is null or kind = $5)
                   and ($6::uuid is null or id < $6)
                 order by id desc limit $7) run,
           lateral (select count(*) as calls, coalesce(sum(output_tokens), 0) as output,
                           coalesce(sum(input_tokens) + sum(cache_read_tokens)
                                    + sum(cache_write_tokens), 0) as input,
                           coalesce(sum(cost), 0) as cost
                    from model_calls where run_id = run.id) used
           order by run.id desc"#,
        filter.id,
        filter.person,
        filter.thread,
        filter.state as Option<State>,
        filter.kind as Option<Kind>,
        window.after,
        window.limit,
        owner,
    )
    .fetch_all(conn)
    .await
}

pub async fn get(conn: &mut Conn, id: Uuid) -> sqlx::Result<Run> {
    let filter = Filter { id: Some(id), ..Filter::default() };
    list(conn, &filter, Window::ONE).await?.pop().ok_or(sqlx::Error::RowNotFound)
}

/// Notes that `retry` stands in for a run, and returns what it is to do. `None` unless the run
/// failed or was cancelled, and has not been retried.
pub async fn mark_retried(
    conn: &mut Conn,
    id: Uuid,
    retry: RunId,
) -> sqlx::Result<Option<base::Run>> {
    sqlx::query_as!(
        base::Run,
        r#"update runs set retried_as = $2
           where id = $1 and state in ('failed', 'cancelled') and retried_as is null
           returning retried_as as "id!", person_id as person, thread_id as thread,
                     address as "address: _", kind as "kind: _", request, agent, untrusted,
                     said_at, quotes as "quotes: _""#,
        id,
        retry.0,
    )
    .fetch_optional(conn)
    .await
}
