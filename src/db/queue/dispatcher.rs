//! Takes jobs in batches, runs each as a task, and keeps their leases alive.

use std::{panic::AssertUnwindSafe, sync::Arc, time::Duration};

use anyhow::anyhow;
use futures::{FutureExt, future::BoxFuture};
use sqlx::postgres::PgListener;
use tokio::{sync::Notify, time};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::Instrument;

use super::{
    LEASE_SECONDS,
    jobs::{self, Claim, Taken},
    lease::{Held, Lease, LeaseLost, Renewal},
};
use crate::{db::batch::Batches, engine::Job};

const BATCH: usize = 256;
/// Jobs in hand at once. Most are only waiting on a model.
const CAPACITY: usize = 2048;
/// Finds what no notification announces: lapsed leases and ended backoffs.
const POLL: Duration = Duration::from_secs(1);
/// A read goes through the whole queue, so with this many jobs in hand it rests between reads.
const BUSY: usize = 8;
const REST: Duration = Duration::from_millis(20);
const HEARTBEAT: Duration = Duration::from_secs(2);
const QUICK_RETRY: Duration = Duration::from_secs(2);
/// After this many attempts the fault is no passing one, and retries slow down.
const QUICK_ATTEMPTS: i32 = 6;
const SLOW_RETRY: Duration = Duration::from_secs(30);

type JobFuture = BoxFuture<'static, anyhow::Result<()>>;

/// What is to be done about a job that was taken.
pub enum Task {
    Do(Job),
    /// It has had all its attempts.
    GiveUp(Job),
}

#[derive(Clone)]
pub struct Queue {
    batches: Batches,
    held: Held,
    tasks: TaskTracker,
    interrupt: CancellationToken,
}

impl Queue {
    pub fn new(batches: Batches) -> Self {
        let (held, tasks, interrupt) = Default::default();
        Self { batches, held, tasks, interrupt }
    }

    /// Does `work` in a task of its own. If it fails or is interrupted, the job is offered again.
    pub fn work_on(&self, claim: Claim, work: impl FnOnce(Lease) -> JobFuture) {
        self.attempt(claim, 1, work);
    }

    fn attempt(&self, claim: Claim, attempt: i32, work: impl FnOnce(Lease) -> JobFuture) {
        let work = work(Lease::new(claim, self.batches.clone(), self.held.clone()));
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
                    Some(if attempt <= QUICK_ATTEMPTS { QUICK_RETRY } else { SLOW_RETRY })
                }
                None => None,
            };
            Box::pin(queue.hand_back(claim, retry_after)).await;
        };
        self.tasks.spawn(supervised.in_current_span());
    }

    /// `retry_after` is for a job that failed. Should this fail too, the lease lapses by itself.
    async fn hand_back(&self, claim: Claim, retry_after: Option<Duration>) {
        if let Ok(Ok(mut conn)) = time::timeout(POLL, self.batches.pool().acquire()).await {
            match retry_after {
                Some(delay) => jobs::retry(&mut conn, claim, delay).await.ok(),
                None => jobs::postpone(&mut conn, claim, Duration::ZERO).await.ok(),
            };
        }
    }

    /// Hands jobs to `handle` until the future is dropped.
    pub async fn dispatch(&self, handle: impl Fn(Task, Lease) -> JobFuture) {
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

    async fn take_batch(&self, handle: &impl Fn(Task, Lease) -> JobFuture) -> sqlx::Result<usize> {
        if self.tasks.len() + BATCH > CAPACITY {
            return Ok(0);
        }
        let mut conn = self.batches.pool().acquire().await?;
        let batch = jobs::take(&mut conn, LEASE_SECONDS, BATCH as i32).await?;
        let taken = batch.len();
        for Taken { claim, attempt, job } in batch {
            match serde_json::from_value::<Job>(job) {
                Ok(job) => {
                    let is_spent = attempt > job.most_attempts();
                    let task = if is_spent { Task::GiveUp(job) } else { Task::Do(job) };
                    self.attempt(claim, attempt, |lease| handle(task, lease));
                }
                // During an upgrade a newer copy may queue kinds that only it can run.
                Err(_) => {
                    tracing::warn!(job = %claim.job, "left a job of an unknown kind");
                    jobs::postpone(&mut conn, claim, SLOW_RETRY).await.ok();
                }
            }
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
        let mut listener = PgListener::connect_with(self.batches.pool()).await?;
        listener.listen(jobs::WAKE).await?;
        loop {
            wake.notify_one();
            listener.try_recv().await?;
        }
    }

    /// Renews every lease in hand, with one statement a beat, until the future is dropped.
    pub async fn keep_leases(&self) {
        loop {
            time::sleep(HEARTBEAT).await;
            let claims: Vec<_> = self.held.claims().iter().copied().collect();
            if claims.is_empty() {
                continue;
            }
            if let Err(error) = self.batches.submit(Renewal(claims)).await {
                tracing::warn!("cannot renew leases: {error:#}");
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
