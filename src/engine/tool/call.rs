//! One tool call in progress, and its only ways of reaching the database.

use anyhow::Context;
use chrono::{DateTime, Utc};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use sqlx::{Postgres, pool::PoolConnection};
use tokio::sync::OnceCell;
use uuid::Uuid;

use super::{action::ActionResult, policy::Mode, scope::Scope};
use crate::{
    base::{Person, Trust},
    engine::{
        people::{self, Locked},
        run::{JournalPath, Work},
    },
};

pub struct Call<'a> {
    pub work: &'a Work,
    /// Its place in the journal. With the run's id it names this call for ever.
    pub path: &'a JournalPath,
    /// The mark of the step that makes it.
    pub trust: &'a Trust,
    /// The run's own, unless a delegate with fewer permits makes it.
    pub mode: Mode,
    /// Time phrases in the arguments count from here.
    pub said_at: DateTime<Utc>,
    /// Whether code made it from the text, with no model.
    pub is_shortcut: bool,
    /// Behind a lock only so that a shared `Call` can cross threads.
    writing: tokio::sync::Mutex<Option<(Locked, Person)>>,
    plan: OnceCell<Value>,
}

impl<'a> Call<'a> {
    pub fn new(work: &'a Work, path: &'a JournalPath, trust: &'a Trust) -> Self {
        let (writing, plan) = Default::default();
        Self {
            work,
            path,
            trust,
            mode: work.mode,
            said_at: work.run.said_at,
            is_shortcut: false,
            writing,
            plan,
        }
    }

    /// The same in every attempt, so an outside service can be asked whether it has seen this call.
    pub fn id(&self) -> Uuid {
        Uuid::new_v5(&self.work.run.id.0, self.path.to_string().as_bytes())
    }

    /// A connection for reading. Drop it before waiting on any other service.
    pub async fn conn(&self) -> sqlx::Result<PoolConnection<Postgres>> {
        self.work.services.conn().await
    }

    /// The person as they are now: an earlier step may have changed their zone.
    pub async fn person(&self) -> sqlx::Result<Person> {
        people::get(&mut *self.conn().await?, self.work.run.person).await
    }

    /// Opens the call's transaction. It commits together with the call's journal entry, which is
    /// what makes a change happen exactly once. Wait on no other service after this.
    pub async fn scope(&mut self) -> ActionResult<Scope<'_>> {
        let writing = self.writing.get_mut();
        let (tx, person) = match writing {
            Some(open) => open,
            None => writing.insert(self.work.begin().await?),
        };
        let scope = self.work.scope(tx, person);
        Ok(Scope { untrusted: self.trust.is_untrusted(), said_at: self.said_at, ..scope })
    }

    /// What the call is going to do, worked out by `make` only once. So the plan that is performed
    /// is the one that the policy judged, also in a run that resumes after [`Self::is_first_try`].
    pub async fn plan<T: Serialize + DeserializeOwned>(
        &self,
        make: impl Future<Output = ActionResult<T>>,
    ) -> ActionResult<T> {
        let recall_or_make = || async {
            match self.intent()? {
                Some(plan) => Ok(plan),
                None => make.await.map(|plan| json!(plan)),
            }
        };
        let plan = self.plan.get_or_try_init(recall_or_make).await?;
        Ok(T::deserialize(plan).ok().context("cannot read a call's plan")?)
    }

    /// Records that an effect outside the database is about to be tried. False if an earlier
    /// attempt got this far: the effect may have happened, so do not retry it blindly.
    pub async fn is_first_try(&self) -> ActionResult<bool> {
        if self.intent()?.is_some() {
            return Ok(false);
        }
        let (tx, _) = self.work.begin().await?;
        self.work.journal.commit(tx, &self.path.intent(), &self.plan.get()).await?;
        Ok(true)
    }

    /// The plan that [`Self::is_first_try`] journalled, if it has run.
    pub fn intent(&self) -> anyhow::Result<Option<Value>> {
        self.work.journal.get(&self.path.intent())
    }

    /// The transaction for the call's journal entry, with whatever the tool wrote.
    pub async fn transaction(&mut self) -> anyhow::Result<Locked> {
        let (tx, _) = match self.writing.get_mut().take() {
            Some(open) => open,
            None => self.work.begin().await?,
        };
        Ok(tx)
    }

    pub async fn roll_back(&mut self) -> sqlx::Result<()> {
        match self.writing.get_mut().take() {
            Some((tx, _)) => tx.rollback().await,
            None => Ok(()),
        }
    }
}
