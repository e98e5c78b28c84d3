//! A run's own record of how far it has got, as plain data. It needs no answer from the database,
//! so it can be saved up, and written together with that of other runs.

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::PgPool;

use super::{
    entries::{self, JournalEntry},
    journal,
    path::JournalPath,
    runs::{self, Ending},
    steps::{self, NewStep, StepChange},
};
use crate::{
    base::{MessageKind, Run, RunState, Text},
    db::{
        Batched, IfLocked, batch,
        queue::{self, Claim, LeaseLost, NewJob},
    },
    engine::{
        conversation::{NewMessage, Notes},
        jobs,
        outbox::{self, InlinePart, Posting},
        people::Locked,
    },
};

#[derive(Clone, Default)]
pub struct Progress {
    pub entries: Vec<JournalEntry>,
    pub plan: Vec<NewStep>,
    pub steps: Vec<StepChange>,
    pub jobs: Vec<NewJob>,
    pub says: Option<Statement>,
    pub ends: Option<RunState>,
}

/// A message to the run's person.
#[derive(Clone)]
pub struct Statement {
    pub kind: MessageKind,
    pub text: Text,
    /// What code will need to know of it later.
    pub notes: Notes,
    pub at: DateTime<Utc>,
    /// Whether a webhook is waiting to return it.
    pub inline: bool,
}

impl Progress {
    /// One entry of the journal.
    pub fn entry(path: &JournalPath, value: &impl Serialize) -> Result<Self> {
        Ok(Self { entries: vec![journal::entry(path, value)?], ..Self::default() })
    }

    pub fn step(change: StepChange) -> Self {
        Self { steps: vec![change], ..Self::default() }
    }

    pub fn add(&mut self, later: Self) {
        self.steps.retain(|step| later.steps.iter().all(|it| it.position != step.position));
        self.entries.extend(later.entries);
        self.plan.extend(later.plan);
        self.steps.extend(later.steps);
        self.jobs.extend(later.jobs);
        self.says = later.says.or(self.says.take());
        self.ends = later.ends.or(self.ends);
    }

    pub fn is_empty(&self) -> bool {
        let Self { entries, plan, steps, jobs, says, ends } = self;
        let counts = [entries.len(), plan.len(), steps.len(), jobs.len()];
        counts == [0; 4] && says.is_none() && ends.is_none()
    }
}

/// A run's progress, which only the holder of its job may write.
pub struct RunProgress(pub Run, pub Claim, pub Progress);

impl Batched for RunProgress {
    /// The part for the webhook's response.
    type Outcome = Result<Option<InlinePart>, LeaseLost>;

    async fn run(
        pool: &PgPool,
        batch: &[&Self],
        if_locked: IfLocked,
    ) -> Result<Vec<Option<Self::Outcome>>> {
        let ids: Vec<_> = batch.iter().map(|Self(run, ..)| run.person).collect();
        let (mut tx, people) = Locked::people(pool, &ids, if_locked).await?;
        let is_locked = |Self(run, ..): &Self| people.iter().any(|it| it.id == run.person);
        let claims: Vec<_> = batch.iter().filter(|it| is_locked(it)).map(|it| it.1).collect();
        let fenced = queue::fence(&mut tx, &claims).await?;
        let holds: Vec<_> =
            batch.iter().map(|it| is_locked(it) && fenced.contains(&it.1)).collect();
        let held: Vec<_> = batch.iter().zip(&holds).filter(|it| *it.1).map(|it| *it.0).collect();
        let parts = Self::write(&mut tx, &held).await?;
        tx.commit().await?;
        let lost = || (if_locked == IfLocked::Wait).then_some(Err(LeaseLost));
        Ok(batch::spread(&holds, parts).into_iter().map(|it| it.map(Ok).or_else(lost)).collect())
    }
}

impl RunProgress {
    pub async fn write(conn: &mut Locked, all: &[&Self]) -> Result<Vec<Option<InlinePart>>> {
        let (mut entries, mut plans, mut changes, mut jobs, mut postings, mut endings) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for Self(run, _, progress) in all {
            entries.extend(progress.entries.iter().map(|entry| (run.id, entry)));
            plans.extend(&progress.plan);
            changes.extend(&progress.steps);
            jobs.extend_from_slice(&progress.jobs);
            postings.extend(progress.says.as_ref().map(|it| Posting {
                message: NewMessage::of_run(run, it.kind, &it.text, it.at),
                inline: it.inline,
                notes: Some(&it.notes),
            }));
            endings.extend(progress.ends.map(|state| Ending { run: run.id, state }));
        }
        entries::insert(conn, &entries).await?;
        steps::insert(conn, &plans).await?;
        steps::change(conn, &changes).await?;
        jobs::enqueue(conn, &jobs).await?;
        let parts = outbox::post_all(conn, &postings).await?;
        runs::end(conn, &endings).await?;

        let spoke: Vec<_> = all.iter().map(|it| it.2.says.is_some()).collect();
        Ok(batch::spread(&spoke, parts).into_iter().map(Option::flatten).collect())
    }
}
