//! The right to work on one job. It is renewed for as long as the [`Lease`] lives.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use sqlx::PgPool;

use crate::{
    domain::{Person, PersonId},
    store::{
        Conn, Transaction,
        jobs::{self, Claim},
        people,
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

pub struct Lease {
    claim: Claim,
    pool: PgPool,
    held: Held,
}

impl Lease {
    pub(super) fn new(claim: Claim, pool: PgPool, held: Held) -> Self {
        held.claims().insert(claim);
        Self { claim, pool, held }
    }

    /// Starts a transaction that has locked the person and is sure to be the job's only writer.
    /// Fails with [`LeaseLost`] otherwise.
    pub async fn begin(&self, person: PersonId) -> anyhow::Result<(Transaction, Person)> {
        let mut tx = self.pool.begin().await?;
        let person = people::lock_fenced(&mut tx, person, self.claim).await?.ok_or(LeaseLost)?;
        Ok((tx, person))
    }

    pub async fn finish(&self, conn: &mut Conn) -> sqlx::Result<()> {
        jobs::delete(conn, self.claim.job).await
    }

    /// Finishes a job for which there turned out to be nothing to do.
    pub async fn discard(&self) -> sqlx::Result<()> {
        self.finish(&mut *self.pool.acquire().await?).await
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
