//! The steps of each plan, kept for the operator. A resumed run relies on the journal instead.

use super::Conn;
use crate::domain::{RunId, Text};

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum StepState {
    Done,
    Failed,
    /// A step that it depends on did not succeed, or its run was cancelled.
    Skipped,
}

pub async fn insert(
    conn: &mut Conn,
    run: RunId,
    position: i32,
    agent: &str,
    task: &str,
    depends_on: &[i32],
) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into steps (run_id, position, agent, task, depends_on) values ($1, $2, $3, $4, $5)",
        run.0,
        position,
        agent,
        task,
        depends_on,
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn start(conn: &mut Conn, run: RunId, position: i32) -> sqlx::Result<()> {
    sqlx::query!(
        "update steps set state = 'running', started_at = clock_timestamp()
         where run_id = $1 and position = $2 and state = 'waiting'",
        run.0,
        position,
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

pub async fn end(
    conn: &mut Conn,
    run: RunId,
    position: i32,
    state: StepState,
    result: &Text,
) -> sqlx::Result<()> {
    sqlx::query!(
        "update steps set state = $3, result = $4, untrusted = $5, finished_at = clock_timestamp()
         where run_id = $1 and position = $2",
        run.0,
        position,
        state as StepState,
        result.body,
        result.untrusted,
    )
    .execute(conn)
    .await
    .map(drop)
}
