//! The right to work on one job. It is renewed for as long as the [`Lease`] lives.

use std::{collections::HashSet, sync::Arc, time::Duration};

use parking_lot::Mutex;
use sqlx::PgPool;

use super::jobs::{self, Claim, LEASE};
use crate::db::Conn;

/// The job went to another holder or was cancelled. The only thing left to do is to stop.
#[derive(Debug, thiserror::Error)]
#[error("the job is no longer ours")]
pub struct LeaseLost;

/// The claims that this process keeps alive.
#[derive(Default)]
pub(super) struct Leases {
    claims: Mutex<HashSet<Claim>>,
    /// Locked during a renewal, which could otherwise overwrite the delay of a job handed back.
    renewing: tokio::sync::Mutex<()>,
}

impl Leases {
    pub async fn renew(&self, pool: &PgPool) -> sqlx::Result<()> {
        let _renewing = self.renewing.lock().await;
        let claims: Vec<_> = self.claims.lock().iter().copied().collect();
        if claims.is_empty() {
            return Ok(());
        }
        jobs::hide(&mut *pool.acquire().await?, &claims, LEASE).await
    }

    /// Gives up the claim, and offers the job again after `delay`.
    pub async fn hand_back(
        &self,
        conn: &mut Conn,
        claim: Claim,
        delay: Duration,
    ) -> sqlx::Result<()> {
        self.claims.lock().remove(&claim);
        drop(self.renewing.lock().await);
        // This waits for the lock of a failed attempt that is still rolling back.
        jobs::fence(conn, &[claim]).await?;
        jobs::hide(conn, &[claim], delay).await
    }
}

pub struct Lease {
    pub claim: Claim,
    leases: Arc<Leases>,
}

impl Lease {
    pub(super) fn new(claim: Claim, leases: Arc<Leases>) -> Self {
        leases.claims.lock().insert(claim);
        Self { claim, leases }
    }

    pub async fn finish(&self, conn: &mut Conn) -> sqlx::Result<()> {
        jobs::delete(conn, &[self.claim.job]).await
    }

    /// Offers the job again after `delay`. Its group waits meanwhile.
    pub async fn postpone(&self, conn: &mut Conn, delay: Duration) -> sqlx::Result<()> {
        self.leases.hand_back(conn, self.claim, delay).await
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.leases.claims.lock().remove(&self.claim);
    }
}
