//! What can be queued.

use std::time::Duration;

use futures::{TryStreamExt, future::ready};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    people::Locked,
    run::{NewRun, runs},
};
use crate::{
    base::{PartId, PersonId, Run, RunId, RunKind, ThreadId},
    db::{
        Conn,
        queue::{self, Claim, NewJob, Queued, Sent},
    },
};

/// Everyone's upkeep shares one group, so that it never takes more than one worker from texts.
const UPKEEP: &str = "upkeep";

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
    /// Posts a text that another person has caused.
    Relay {
        person: PersonId,
        relay: i64,
    },
    /// Answers a shortcut that is still waiting behind a slow run.
    Overtake {
        person: PersonId,
        run: RunId,
    },
    /// Brings what a feature derives from the person's data up to date.
    Upkeep {
        person: PersonId,
    },
    /// Deletes the person's stored model requests, which may quote someone who was erased.
    DropRequests {
        person: PersonId,
    },
}

impl Job {
    /// The job, to be queued behind the others of `group`.
    pub fn behind(self, group: String) -> NewJob {
        NewJob { job: json!(self), group, claim: false, delay: Duration::ZERO }
    }

    pub fn person(self) -> PersonId {
        let (Self::Run { person, .. }
        | Self::Deliver { person, .. }
        | Self::Summarise { person, .. }
        | Self::Erase { person, .. }
        | Self::Relay { person, .. }
        | Self::Upkeep { person }
        | Self::DropRequests { person }
        | Self::Overtake { person, .. }) = self;
        person
    }

    /// After this many attempts that failed or crashed, the job is given up.
    pub fn most_attempts(self) -> i32 {
        match self {
            Self::Summarise { .. } => 3,
            // A run tries to end itself sooner, with what it got done.
            Self::Run { .. } | Self::Overtake { .. } | Self::Erase { .. } | Self::Upkeep { .. } => {
                8
            }
            // About a quarter of an hour.
            Self::Deliver { .. } | Self::Relay { .. } | Self::DropRequests { .. } => 36,
        }
    }
}

/// The lock on their people makes each group's jobs commit in the order of their ids.
pub async fn enqueue(conn: &mut Locked, jobs: &[NewJob]) -> sqlx::Result<Vec<Sent>> {
    queue::send(conn, jobs).await
}

pub async fn has_upkeep(conn: &mut Conn, person: PersonId) -> sqlx::Result<bool> {
    queue::jobs::is_queued(conn, &Job::Upkeep { person }.behind(UPKEEP.into())).await
}

/// Queues the person's upkeep, unless it is queued or under way.
pub async fn queue_upkeep(conn: &mut Locked, person: PersonId) -> sqlx::Result<()> {
    if !has_upkeep(conn, person).await? {
        enqueue(conn, &[Job::Upkeep { person }.behind(UPKEEP.into())]).await?;
    }
    Ok(())
}

/// Removes all of a person's jobs.
pub async fn delete_all(conn: &mut Locked, person: PersonId) -> sqlx::Result<()> {
    let is_theirs = |it: &Queued| Job::deserialize(&it.job).is_ok_and(|it| it.person() == person);
    let theirs = queue::queued(conn, 0).try_filter(|it| ready(is_theirs(it)));
    let ids: Vec<_> = theirs.map_ok(|it| it.id).try_collect().await?;
    queue::delete(conn, &ids).await
}

/// A run that is about to be stored.
pub struct Start<'a> {
    pub run: &'a Run,
    /// For how long the rate limit holds it back.
    pub delay: Duration,
    /// Whether the caller does it, if it can start now. If the caller dies, a worker takes over.
    pub claim: bool,
}

/// Stores a run and queues it for any worker.
pub async fn open_run(conn: &mut Locked, run: &Run) -> sqlx::Result<()> {
    open_runs(conn, &[Start { run, delay: Duration::ZERO, claim: false }]).await.map(drop)
}

/// Stores runs with their jobs, at most one of each person.
pub async fn open_runs(
    conn: &mut Locked,
    starts: &[Start<'_>],
) -> sqlx::Result<Vec<Option<Claim>>> {
    let job = |&Start { run, delay, claim }: &Start<'_>| NewJob {
        claim: claim && delay.is_zero(),
        delay,
        ..job_of(run)
    };
    let sent = enqueue(conn, &starts.iter().map(job).collect::<Vec<_>>()).await?;
    let rows = starts.iter().zip(&sent).map(|(start, sent)| NewRun {
        run: start.run,
        job: sent.job,
        was_delayed: !start.delay.is_zero(),
    });
    runs::insert(conn, &rows.collect::<Vec<_>>()).await?;
    Ok(sent.iter().map(|it| it.claim).collect())
}

/// Claims the job of a run that is not first in its group. `None` if it is held or must still wait.
pub async fn claim_out_of_turn(conn: &mut Conn, run: &Run) -> sqlx::Result<Option<Claim>> {
    queue::take_out_of_turn(conn, &job_of(run).job).await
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
