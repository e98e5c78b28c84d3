//! What can be queued. Lock the person's row first, or their jobs could commit out of order.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::LEASE_SECONDS;
use crate::{
    domain::{JobId, PartId, PersonId, Run, RunId, RunKind, ThreadId},
    store::{
        Conn,
        jobs::{self, Claim, Sent},
        runs,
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

/// Queues `job` behind the others of `group`.
pub async fn enqueue(conn: &mut Conn, job: Job, group: &str) -> sqlx::Result<JobId> {
    Ok(jobs::send(conn, &json!(job), group, None).await?.job)
}

/// Stores a run and queues it for any worker.
pub async fn open_run(conn: &mut Conn, run: &Run) -> sqlx::Result<()> {
    let job = enqueue(conn, job_of(run), &group_of(run)).await?;
    runs::insert(conn, run, job).await
}

/// Stores a run and, unless it must wait its turn, claims it for the caller. Should the caller
/// die, the claim lapses like any lease and a worker takes over.
pub async fn open_run_held(conn: &mut Conn, run: &Run) -> sqlx::Result<Option<Claim>> {
    let Sent { job, held } =
        jobs::send(conn, &json!(job_of(run)), &group_of(run), Some(LEASE_SECONDS)).await?;
    runs::insert(conn, run, job).await?;
    Ok(held.then_some(Claim { job, token: 0 }))
}

fn job_of(run: &Run) -> Job {
    Job::Run { person: run.person, run: run.id }
}

fn group_of(run: &Run) -> String {
    match run.kind {
        RunKind::Text | RunKind::Scheduled => format!("thread:{}", run.thread),
        RunKind::Command => format!("commands:{}", run.person),
        // An approved call may wait on another service, and no command should wait with it.
        RunKind::Approval => format!("approvals:{}", run.person),
    }
}
