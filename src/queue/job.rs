//! What can be queued. Lock the person's row first, or their jobs could commit out of order.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::LEASE_SECONDS;
use crate::{
    domain::{PartId, PersonId, Run, RunId, RunKind, ThreadId},
    store::{
        Conn,
        jobs::{self, Claim, NewJob},
        runs::{self, NewRun},
    },
};

/// A job holds ids only, never what anyone said.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Job {
    Run { person: PersonId, run: RunId },
    Deliver { person: PersonId, part: PartId },
    Summarise { person: PersonId, thread: ThreadId },
    Erase { person: PersonId, run: RunId },
}

impl Job {
    /// The job, to be queued behind the others of `group`.
    pub fn behind(self, group: String) -> NewJob {
        NewJob { job: json!(self), group, hold: None }
    }
}

/// Stores a run and queues it for any worker.
pub async fn open_run(conn: &mut Conn, run: &Run) -> sqlx::Result<()> {
    open(conn, &[run], None).await.map(drop)
}

/// Stores runs, at most one of each person, and claims for the caller each one that need not wait
/// its turn. Should the caller die, the claim lapses like any lease and a worker takes over.
pub async fn open_runs_held(conn: &mut Conn, runs: &[&Run]) -> sqlx::Result<Vec<Option<Claim>>> {
    open(conn, runs, Some(LEASE_SECONDS)).await
}

async fn open(
    conn: &mut Conn,
    runs: &[&Run],
    hold: Option<i32>,
) -> sqlx::Result<Vec<Option<Claim>>> {
    let jobs: Vec<_> = runs.iter().map(|run| NewJob { hold, ..job_of(run) }).collect();
    let sent = jobs::send(conn, &jobs).await?;
    let rows: Vec<_> =
        runs.iter().zip(&sent).map(|(run, it)| NewRun { run, job: it.job }).collect();
    runs::insert(conn, &rows).await?;
    Ok(sent.iter().map(|it| it.held.then_some(Claim { job: it.job, token: 0 })).collect())
}

fn job_of(run: &Run) -> NewJob {
    Job::Run { person: run.person, run: run.id }.behind(group_of(run))
}

fn group_of(run: &Run) -> String {
    match run.kind {
        RunKind::Text | RunKind::Scheduled => format!("thread:{}", run.thread),
        RunKind::Command => format!("commands:{}", run.person),
        // An approved call may wait on another service, and no command should wait with it.
        RunKind::Approval => format!("approvals:{}", run.person),
    }
}
