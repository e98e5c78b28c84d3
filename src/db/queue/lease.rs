//! The right to work on one job. It is renewed for as long as the [`Lease`] lives.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use async_trait::async_trait;

use super::{
    LEASE_SECONDS,
    jobs::{self, Claim, Holder},
};
use crate::{
    base::{JobId, Person, PersonId},
    db::{
        Conn, Transaction,
        batch::{Batched, Batches},
    },
    engine::{
        people,
        run::{ByHolder, Fenced},
    },
};

/// The job went to another holder or was cancelled. The only thing left to do is to stop.
#[derive(Debug, thiserror::Error)]
#[error("the job is no longer ours")]
pub struct LeaseLost;

/// The claims that this process keeps alive.
#[derive(Clone, Default)]
pub(super) struct Held(Arc<Mutex<HashSet<Claim>>>);

impl Held {
    pub fn claims(&self) -> MutexGuard<'_, HashSet<Claim>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// It has a lane, and so a connection, of its own: a pool that is full must not cost the leases.
pub(super) struct Renewal(pub Vec<Claim>);

#[async_trait]
impl Batched for Renewal {
    type Outcome = ();

    async fn together(conn: &mut Conn, batch: &[&Self]) -> anyhow::Result<Vec<Option<()>>> {
        let claims: Vec<_> = batch.iter().flat_map(|renewal| &renewal.0).copied().collect();
        jobs::renew(conn, &claims, LEASE_SECONDS).await?;
        Ok(vec![Some(()); batch.len()])
    }
}

pub struct Lease {
    claim: Claim,
    batches: Batches,
    held: Held,
}

impl Lease {
    pub fn new(claim: Claim, batches: Batches, held: Held) -> Self {
        held.claims().insert(claim);
        Self { claim, batches, held }
    }

    pub fn job(&self) -> JobId {
        self.claim.job
    }

    /// Starts a transaction that has locked the person and is sure to be the job's only writer.
    /// Fails with [`LeaseLost`] otherwise.
    pub async fn begin(&self, person: PersonId) -> anyhow::Result<(Transaction, Person)> {
        let mut tx = self.batches.pool().begin().await?;
        let person = people::lock_fenced(&mut tx, person, self.claim).await?.ok_or(LeaseLost)?;
        Ok((tx, person))
    }

    /// Commits `write` under the same guarantee, perhaps in one transaction with other jobs' writes.
    pub async fn commit<T: Fenced>(
        &self,
        person: PersonId,
        write: T,
    ) -> anyhow::Result<T::Outcome> {
        self.batches.submit(ByHolder { holder: Holder { person, claim: self.claim }, write }).await
    }

    pub async fn finish(&self, conn: &mut Conn) -> sqlx::Result<()> {
        jobs::delete(conn, &[self.claim.job]).await
    }

    /// Finishes a job for which there turned out to be nothing to do.
    pub async fn discard(&self) -> sqlx::Result<()> {
        self.finish(&mut *self.batches.pool().acquire().await?).await
    }

    /// Offers the job again after `delay`. Its group waits meanwhile.
    pub async fn postpone(&self, conn: &mut Conn, delay: Duration) -> sqlx::Result<()> {
        jobs::postpone(conn, self.claim, delay).await
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.held.claims().remove(&self.claim);
    }
}
