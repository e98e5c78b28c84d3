//! A run's own record of how far it has got, as plain data. It needs no answer from the database,
//! so it can be saved up, and written together with that of other runs.

use anyhow::Result;
use async_trait::async_trait;
use chrono::{DateTime, Utc};
use serde::Serialize;

use super::{
    entries::{self, Entry, Row},
    fenced::Fenced,
    journal,
    runs::{self, Ending},
    steps::{self, NewStep, StepChange},
};
use crate::{
    base::{MessageKind, Run, RunState, Text},
    db::{
        Conn, batch,
        queue::{NewJob, jobs},
    },
    engine::{
        conversation::{NewMessage, Notes, messages},
        outbox::{self, Part, Posting},
    },
};

#[derive(Clone, Default)]
pub struct Progress {
    pub entries: Vec<Entry>,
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
    pub fn entry(path: &str, value: &impl Serialize) -> Result<Self> {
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

pub struct RunProgress(pub Run, pub Progress);

#[async_trait]
impl Fenced for RunProgress {
    /// The part for the webhook's response.
    type Outcome = Option<Part>;

    async fn write(conn: &mut Conn, all: &[&Self]) -> Result<Vec<Option<Part>>> {
        let (mut entries, mut plans, mut changes, mut jobs, mut postings, mut endings) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for Self(run, progress) in all {
            entries.extend(progress.entries.iter().map(|entry| Row { run: run.id, entry }));
            plans.extend(&progress.plan);
            changes.extend(&progress.steps);
            jobs.extend_from_slice(&progress.jobs);
            postings.extend(progress.says.as_ref().map(|it| Posting {
                message: NewMessage::of_run(run, it.kind, &it.text, it.at),
                inline: it.inline,
            }));
            endings.extend(progress.ends.map(|state| Ending { run: run.id, state }));
        }
        entries::insert(conn, &entries).await?;
        steps::insert(conn, &plans).await?;
        steps::change(conn, &changes).await?;
        jobs::send(conn, &jobs).await?;
        let parts = outbox::post_all(conn, &postings).await?;
        let said = all.iter().filter_map(|Self(run, it)| Some((run.id, &it.says.as_ref()?.notes)));
        messages::annotate(conn, &said.collect::<Vec<_>>()).await?;
        runs::end(conn, &endings).await?;

        let spoke: Vec<_> = all.iter().map(|it| it.1.says.is_some()).collect();
        Ok(batch::spread(&spoke, parts).into_iter().map(Option::flatten).collect())
    }
}
