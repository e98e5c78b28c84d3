//! The state that steps and tools share in one attempt at a run. Buffered progress is committed
//! before each journalled model or tool call, and before any other write.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use tokio::{sync::OwnedMutexGuard, time::Instant};

use super::{
    entries::JournalEntry,
    journal::Journal,
    progress::{Progress, RunProgress, Statement},
};
use crate::{
    base::{MessageKind, Person, Run, Text, Thread},
    db::queue::Lease,
    engine::{
        budget::RunHolds,
        conversation::Notes,
        library::AgentFile,
        outbox::InlinePart,
        people::Locked,
        services::Services,
        tool::{Mode, Record, Scope, Tally, records},
    },
};

/// A run, with its person and its thread as they are now.
pub struct Subject {
    pub run: Run,
    pub person: Person,
    pub thread: Thread,
}

pub struct Work {
    pub services: Arc<Services>,
    pub run: Run,
    /// As they were when this attempt began.
    pub person: Person,
    pub thread: Thread,
    /// The primary agent: the thread's, unless the text chose another.
    pub agent: Arc<AgentFile>,
    pub mode: Mode,
    pub journal: Journal,
    /// No model is waited on past this.
    pub deadline: Instant,
    pub holds: RunHolds,
    pub lease: Lease,
    /// Locked during a save, so that no step continues before its progress is committed.
    noted: tokio::sync::Mutex<Progress>,
    pub tally: Mutex<Tally>,
    /// One lock for each requested change, by its fingerprint.
    call_locks: Mutex<HashMap<String, Arc<tokio::sync::Mutex<()>>>>,
}

impl Work {
    /// `journal` is what earlier attempts left.
    pub fn new(
        services: Arc<Services>,
        Subject { run, person, thread }: Subject,
        lease: Lease,
        journal: Vec<JournalEntry>,
    ) -> anyhow::Result<Self> {
        let agent = services.library.selected(run.agent.as_ref().unwrap_or(&thread.agent));
        Ok(Self {
            mode: Mode { safe: thread.safe, permits: agent.permits },
            agent,
            tally: Mutex::new(records(&journal, None)?.iter().map(|record| record.used).sum()),
            journal: Journal::new(run.id, journal),
            deadline: Instant::now() + services.config.run_deadline,
            holds: RunHolds::new(run.id),
            services,
            run,
            person,
            thread,
            lease,
            noted: Default::default(),
            call_locks: Default::default(),
        })
    }

    /// The run's tool calls so far, in the order made.
    pub fn calls(&self) -> anyhow::Result<Vec<Record>> {
        records(&self.journal.entries(), None)
    }

    /// Makes parallel steps take turns at one change, so that the second finds it done.
    pub async fn lock_call(&self, fingerprint: &str) -> OwnedMutexGuard<()> {
        let lock = {
            let mut locks = self.call_locks.lock();
            locks.entry(fingerprint.into()).or_default().clone()
        };
        lock.lock_owned().await
    }

    /// Buffers `progress` for the next commit. Do not call it inside a transaction.
    pub async fn note(&self, progress: Progress) {
        self.journal.entries().extend_from_slice(&progress.entries);
        self.noted.lock().await.add(progress);
    }

    /// A message to the person, as of now. It is `inline` if a webhook is waiting to return it.
    pub fn statement(
        &self,
        kind: MessageKind,
        text: Text,
        notes: Notes,
        inline: bool,
    ) -> Statement {
        Statement { kind, text: self.harmless(text), notes, at: self.services.clock.now(), inline }
    }

    /// Commits buffered progress, and returns any part for the webhook's response. If it is dropped
    /// mid-commit, the next save may fail on a duplicate key, and the run is then resumed.
    pub async fn save(&self) -> anyhow::Result<Option<InlinePart>> {
        let mut noted = self.noted.lock().await;
        if noted.is_empty() {
            return Ok(None);
        }
        let part = self.commit(noted.clone()).await?;
        *noted = Progress::default();
        Ok(part)
    }

    /// Commits `progress` without the buffer, which a step may be saving meanwhile.
    pub async fn commit(&self, progress: Progress) -> anyhow::Result<Option<InlinePart>> {
        let progress = RunProgress(self.run.clone(), self.lease.claim, progress);
        Ok(self.services.batches.submit(progress).await??)
    }

    /// Writes `progress` in a transaction from [`Self::begin`].
    pub async fn write(
        &self,
        conn: &mut Locked,
        progress: Progress,
    ) -> anyhow::Result<Option<InlinePart>> {
        let progress = RunProgress(self.run.clone(), self.lease.claim, progress);
        Ok(RunProgress::write(conn, &[&progress]).await?.pop().flatten())
    }

    /// A transaction that has locked the person, and that only the run's one holder can have.
    pub async fn begin(&self) -> anyhow::Result<(Locked, Person)> {
        self.save().await?;
        Box::pin(self.services.lock_for(&self.lease, self.run.person)).await
    }

    /// The scope for actions in a transaction from [`Self::begin`].
    pub fn scope<'a>(&'a self, conn: &'a mut Locked, person: &'a mut Person) -> Scope<'a> {
        Scope {
            services: &self.services,
            conn,
            person,
            thread: self.run.thread,
            run: Some(self.run.id),
            untrusted: self.run.untrusted,
            now: self.services.clock.now(),
            said_at: self.run.said_at,
        }
    }
}
