//! One attempt at a run: all that its steps and tools share.

use std::sync::{Arc, Mutex};

use tokio::time::Instant;

use super::{
    journal::Journal,
    policy::{Mode, Tally},
    records,
};
use crate::{
    actions::Scope,
    domain::{Person, Run, Thread},
    library::AgentFile,
    queue::Lease,
    services::Services,
    store::{Conn, Transaction, journal::Entry, people, threads},
};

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
    lease: Lease,
    pub(super) tally: Mutex<Tally>,
}

impl Work {
    /// `journal` is what earlier attempts left.
    pub async fn open(
        services: Arc<Services>,
        run: Run,
        lease: Lease,
        journal: Vec<Entry>,
    ) -> anyhow::Result<Self> {
        let mut conn = services.conn().await?;
        let person = people::get(&mut conn, run.person).await?;
        let thread = threads::get(&mut conn, run.thread).await?;
        let agent = services.library.selected(run.agent.as_ref().unwrap_or(&thread.agent));
        Ok(Self {
            mode: Mode { safe: thread.safe, permits: agent.permits },
            agent,
            tally: Mutex::new(records(&journal, "")?.iter().map(|record| record.used).sum()),
            journal: Journal::new(run.id, journal),
            deadline: Instant::now() + services.config.run_deadline,
            services,
            run,
            person,
            thread,
            lease,
        })
    }

    /// A transaction that has locked the person, and that only the run's one holder can have.
    pub async fn begin(&self) -> anyhow::Result<(Transaction, Person)> {
        self.lease.begin(self.run.person).await
    }

    /// The scope for actions in a transaction from [`Self::begin`].
    pub fn scope<'a>(&self, conn: &'a mut Conn, person: &'a mut Person) -> Scope<'a> {
        Scope {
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
