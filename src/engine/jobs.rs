//! What can be queued. Lock the person's row first, or their jobs could commit out of order.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::run::{NewRun, runs};
use crate::{
    base::{PartId, PersonId, Run, RunId, RunKind, ThreadId},
    db::{
        Conn,
        queue::{Claim, LEASE_SECONDS, NewJob, jobs},
    },
};

/// A job holds ids only, never what anyone said.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Job {
    Run {
        person: PersonId,
        run: RunId,
    },
    Deliver {
        person: PersonId,
        part: PartId,
    },
    Summarise {
        person: PersonId,
        thread: ThreadId,
    },
    Erase {
        person: PersonId,
        run: RunId,
    },
    /// Answers a shortcut that is still waiting behind a slow run.
    Overtake {
        person: PersonId,
        run: RunId,
    },
}

impl Job {
    /// The job, to be queued behind the others of `group`.
    pub fn behind(self, group: String) -> NewJob {
        NewJob { job: json!(self), group, hold: None, delay: 0.0 }
    }

    /// After this many attempts that failed or crashed, the job is given up.
    pub fn most_attempts(self) -> i32 {
        match self {
            Self::Summarise { .. } | Self::Overtake { .. } => 3,
            // A run tries to end itself sooner, with what it got done.
            Self::Run { .. } | Self::Erase { .. } => 8,
            // About a quarter of an hour.
            Self::Deliver { .. } => 36,
        }
    }
}

/// Stores a run and queues it for any worker.
pub async fn open_run(conn: &mut Conn, run: &Run) -> sqlx::Result<()> {
    open(conn, &[run], &[job_of(run)]).await.map(drop)
}

/// Stores runs, at most one of each person, each with the time for which it must wait. Claims for
/// the caller each one that can start now. Should the caller die, a worker takes over.
pub async fn open_runs_held(
    conn: &mut Conn,
    runs: &[(&Run, Duration)],
) -> sqlx::Result<Vec<Option<Claim>>> {
    let job = |&(run, delay): &(&Run, Duration)| NewJob {
        hold: delay.is_zero().then_some(LEASE_SECONDS),
        delay: delay.as_secs_f64(),
        ..job_of(run)
    };
    let (runs, jobs): (Vec<_>, Vec<_>) = runs.iter().map(|it| (it.0, job(it))).unzip();
    open(conn, &runs, &jobs).await
}

/// Claims the job of a run that is not first in its group. `None` if it is held or must still wait.
pub async fn claim_out_of_turn(conn: &mut Conn, run: RunId) -> sqlx::Result<Option<Claim>> {
    jobs::take_out_of_turn(conn, run, LEASE_SECONDS).await
}

async fn open(conn: &mut Conn, runs: &[&Run], jobs: &[NewJob]) -> sqlx::Result<Vec<Option<Claim>>> {
    let sent = jobs::send(conn, jobs).await?;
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
