//! The steps of each plan, kept for the operator. A resumed run relies on the journal instead.

use serde::Serialize;
use sqlx::types::Json;

use crate::{
    base::{RunId, Text},
    db::Conn,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StepState {
    Running,
    Done,
    Failed,
    /// A step that it depends on did not succeed, or its run was cancelled.
    Skipped,
}

#[derive(Clone, Serialize)]
pub struct NewStep {
    pub run: RunId,
    pub position: i32,
    pub agent: String,
    pub task: String,
    pub depends_on: Vec<u8>,
}

#[derive(Clone, Serialize)]
pub struct StepChange {
    pub run: RunId,
    pub position: i32,
    state: StepState,
    #[serde(flatten)]
    result: Option<Text>,
}

impl StepChange {
    pub fn start(run: RunId, position: i32) -> Self {
        Self { run, position, state: StepState::Running, result: None }
    }

    pub fn end(run: RunId, position: i32, state: StepState, result: Text) -> Self {
        Self { run, position, state, result: Some(result) }
    }
}

pub async fn insert(conn: &mut Conn, steps: &[&NewStep]) -> sqlx::Result<()> {
    if steps.is_empty() {
        return Ok(());
    }
    sqlx::query!(
        "insert into steps (run_id, position, agent, task, depends_on)
         select * from jsonb_to_recordset($1)
             as step(run uuid, position integer, agent text, task text, depends_on integer[])",
        Json(steps) as _,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Takes at most one change for each step.
pub async fn change(conn: &mut Conn, changes: &[&StepChange]) -> sqlx::Result<()> {
    if changes.is_empty() {
        return Ok(());
    }
    sqlx::query!(
        "with change as (
             select * from jsonb_to_recordset($1)
                 as change(run uuid, position integer, state text, body text, untrusted boolean))
         update steps step
         set state = change.state, result = body, untrusted = coalesce(change.untrusted, false),
             started_at = coalesce(
                 started_at, case when change.state <> 'skipped' then clock_timestamp() end),
             finished_at = case when change.state <> 'running' then clock_timestamp() end
         from change
         where run_id = any(array(select run from change))
           and (run_id, step.position) = (run, change.position)
           and (change.state <> 'running' or step.state = 'waiting')",
        Json(changes) as _,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Marks the steps that a cancelled run leaves unfinished.
pub async fn abandon(conn: &mut Conn, run: RunId) -> sqlx::Result<()> {
    sqlx::query!(
        "update steps set state = 'skipped', finished_at = clock_timestamp()
         where run_id = $1 and state in ('waiting', 'running')",
        run.0,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// In the plan's order.
pub async fn tasks(conn: &mut Conn, run: RunId) -> sqlx::Result<Vec<String>> {
    let tasks =
        sqlx::query_scalar!("select task from steps where run_id = $1 order by position", run.0);
    tasks.fetch_all(conn).await
}
