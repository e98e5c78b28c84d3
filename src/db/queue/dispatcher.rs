//! Takes jobs in batches, runs each as a task, and keeps their leases alive.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Duration};

use anyhow::anyhow;
use futures::{FutureExt, future::BoxFuture};
use serde_json::Value;
use sqlx::{PgPool, postgres::PgListener};
use tokio::{sync::Notify, time};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::Instrument;

use super::{
    jobs::{self, Claim},
    lease::{Lease, LeaseLost, Leases},
};
use crate::db::database::own_connection;

const BATCH: usize = 256;
/// Jobs in hand at once. Most are only waiting on a model.
const CAPACITY: usize = 2048;
/// Finds what no notification announces: lapsed leases and ended backoffs.
const POLL: Duration = Duration::from_secs(1);
/// A read goes through the whole queue, so with this many jobs in hand it rests between reads.
const BUSY: usize = 8;
const REST: Duration = Duration::from_millis(50);
const HEARTBEAT: Duration = Duration::from_secs(2);
const QUICK_RETRY: Duration = Duration::from_secs(2);
/// After this many attempts the fault is probably lasting, so retries slow down.
const QUICK_ATTEMPTS: i32 = 6;
const SLOW_RETRY: Duration = Duration::from_secs(30);

pub type JobFuture = BoxFuture<'static, anyhow::Result<()>>;

#[derive(Clone)]
pub struct Queue {
    pool: PgPool,
    leases: Arc<Leases>,
    tasks: TaskTracker,
    interrupt: CancellationToken,
}

impl Queue {
    pub fn new(pool: PgPool) -> Self {
        let (leases, tasks, interrupt) = Default::default();
        Self { pool, leases, tasks, interrupt }
    }

    /// Does `work` in a task of its own. If it fails or is interrupted, the job is offered again.
    pub fn work_on(&self, claim: Claim, work: impl FnOnce(Lease) -> JobFuture) {
        let (work, attempt) = (work(Lease::new(claim, self.leases.clone())), claim.token);
        let queue = self.clone();
        let supervised = async move {
            let retry_after = match queue.interrupt.run_until_cancelled(panic_as_error(work)).await
            {
                Some(Ok(())) => return,
                Some(Err(error)) if error.is::<LeaseLost>() => {
                    return tracing::info!(job = %claim.job, "job taken over or cancelled");
                }
                Some(Err(error)) => {
                    tracing::warn!(job = %claim.job, attempt, "job failed: {error:#}");
                    if attempt <= QUICK_ATTEMPTS { QUICK_RETRY } else { SLOW_RETRY }
                }
                None => Duration::ZERO,
            };
            Box::pin(queue.hand_back(claim, retry_after)).await;
        };
        self.tasks.spawn(supervised.in_current_span());
    }

    /// If this fails, the lease lapses by itself.
    async fn hand_back(&self, claim: Claim, delay: Duration) {
        if let Ok(Ok(mut conn)) = time::timeout(POLL, self.pool.acquire()).await {
            self.leases.hand_back(&mut conn, claim, delay).await.ok();
        }
    }

    /// Hands jobs to `handle` until the future is dropped.
    pub async fn dispatch(&self, handle: impl Fn(Value, Lease) -> JobFuture) {
        let wake = Arc::new(Notify::new());
        let take_jobs = async {
            loop {
                match self.take_batch(&handle).await {
                    Ok(BATCH) => continue,
                    Ok(_) => {}
                    Err(error) => tracing::warn!("cannot read the queue: {error}"),
                }
                if self.tasks.len() >= BUSY {
                    time::sleep(REST).await;
                }
                let full = self.tasks.len() + BATCH > CAPACITY;
                time::timeout(if full { POLL / 20 } else { POLL }, wake.notified()).await.ok();
            }
        };
        tokio::join!(take_jobs, self.listen(&wake));
    }

    async fn take_batch(&self, handle: &impl Fn(Value, Lease) -> JobFuture) -> sqlx::Result<usize> {
        if self.tasks.len() + BATCH > CAPACITY {
            return Ok(0);
        }
        let batch = jobs::take(&mut *self.pool.acquire().await?, BATCH as i32).await?;
        let taken = batch.len();
        for (claim, job) in batch {
            self.work_on(claim, |lease| handle(job, lease));
        }
        Ok(taken)
    }

    async fn listen(&self, wake: &Notify) {
        loop {
            if let Err(error) = self.relay_notifications(wake).await {
                tracing::debug!("not listening for jobs: {error}");
            }
            time::sleep(POLL).await;
        }
    }

    async fn relay_notifications(&self, wake: &Notify) -> sqlx::Result<()> {
        let mut listener = PgListener::connect_with(&self.pool).await?;
        listener.listen(jobs::WAKE).await?;
        loop {
            wake.notify_one();
            listener.try_recv().await?;
        }
    }

    /// Renews every lease in hand, with one statement a beat, until the future is dropped.
    pub async fn keep_leases(&self) {
        // A shared pool that is full must not cost the leases.
        let mut pool = own_connection(&self.pool);
        loop {
            time::sleep(HEARTBEAT).await;
            match time::timeout(jobs::LEASE, self.leases.renew(&pool)).await {
                Ok(Ok(())) => {}
                Ok(Err(error)) => tracing::warn!("cannot renew leases: {error}"),
                Err(_) => pool = own_connection(&self.pool),
            }
        }
    }

    /// Gives the jobs in hand `grace` to finish, then hands the rest back to the queue.
    pub async fn drain(&self, grace: Duration) {
        self.tasks.close();
        time::timeout(grace, self.tasks.wait()).await.ok();
        self.interrupt.cancel();
        self.tasks.wait().await;
    }
}

async fn panic_as_error(work: JobFuture) -> anyhow::Result<()> {
    match AssertUnwindSafe(work).catch_unwind().await {
        Ok(ended) => ended,
        Err(_) => Err(anyhow!("it panicked")),
    }
}
