//! Lets requests of one kind that arrive together share their statements and their commit. Postgres
//! spends far more on starting a statement than on a row.
//!
//! A lone request goes at once. A batch skips people whose row is locked, and if a statement fails,
//! the whole batch is rolled back. Those requests are then run one by one, through the same code,
//! so one person can neither delay nor fail another.
//!
//! Many rows are passed as JSON, and Postgres plans for 100 of them. Reach other tables through
//! `= any(array(...))` or a lateral subquery with a limit, which it cannot turn into a full scan.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use parking_lot::{Mutex, MutexGuard};
use sqlx::PgPool;
use tokio::{
    sync::{mpsc, oneshot},
    task::yield_now,
    time::{sleep, timeout},
};

use super::database::own_connection;

const LARGEST: usize = 64;
/// How long a batch waits for more requests, once several have come together. The timer
/// rounds it up to its next millisecond.
const GATHERING: Duration = Duration::from_micros(1);
/// After this long, the connection counts as dead.
const PATIENCE: Duration = Duration::from_secs(10);

/// What to do about a row that another transaction has locked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfLocked {
    Skip,
    Wait,
}

/// A kind of request to the database.
pub trait Batched: Sized + Send + Sync + 'static {
    type Outcome: Send + 'static;

    /// One outcome for each request, in order. One that gets `None` is run again by itself.
    fn run(
        pool: &PgPool,
        batch: &[&Self],
        if_locked: IfLocked,
    ) -> impl Future<Output = Result<Vec<Option<Self::Outcome>>>> + Send;
}

/// One lane for each kind of request, opened when it is first needed.
#[derive(Clone)]
pub struct Batches {
    pool: PgPool,
    lanes: Arc<Mutex<Lanes>>,
}

/// Each holds the [`Lane`] of the type whose id it is.
type Lanes = HashMap<TypeId, Box<dyn Any + Send>>;
type Lane<T> = mpsc::UnboundedSender<Waiting<T>>;
type Arrivals<T> = mpsc::UnboundedReceiver<Waiting<T>>;

struct Waiting<T: Batched> {
    request: Arc<T>,
    reply: oneshot::Sender<Result<Option<T::Outcome>>>,
}

impl Batches {
    pub fn new(pool: PgPool) -> Self {
        Self { pool, lanes: Arc::default() }
    }

    pub async fn close(&self) {
        self.lanes().clear();
        self.pool.close().await;
    }

    /// For queries that are not batched.
    pub fn pool(&self) -> &PgPool {
        &self.pool
    }

    /// Do not hold a connection while awaiting this. If dropped, the request may still run.
    pub async fn submit<T: Batched>(&self, request: T) -> Result<T::Outcome> {
        let request = Arc::new(request);
        let (reply, outcome) = oneshot::channel();
        self.join(Waiting { request: request.clone(), reply });
        if let Some(outcome) = outcome.await.context("a batch broke down")?? {
            return Ok(outcome);
        }
        // Boxed, or every waiting run would carry room for it.
        let alone = Box::pin(T::run(&self.pool, &[&request], IfLocked::Wait)).await?;
        alone.into_iter().flatten().next().context("the person is being erased")
    }

    fn lanes(&self) -> MutexGuard<'_, Lanes> {
        self.lanes.lock()
    }

    fn join<T: Batched>(&self, waiting: Waiting<T>) {
        let mut lanes = self.lanes();
        let lane = lanes.get(&TypeId::of::<T>()).and_then(|lane| lane.downcast_ref::<Lane<T>>());
        match lane.filter(|lane| !lane.is_closed()) {
            Some(lane) => drop(lane.send(waiting)),
            None => {
                let (lane, arrivals) = mpsc::unbounded_channel();
                drop(lane.send(waiting));
                lanes.insert(TypeId::of::<T>(), Box::new(lane));
                tokio::spawn(serve(self.pool.clone(), arrivals));
            }
        }
    }
}

/// Runs a lane's batches one after another. Under load it has a connection of its own.
async fn serve<T: Batched>(shared: PgPool, mut arrivals: Arrivals<T>) {
    let (mut pool, mut batch, mut is_busy) = (own_connection(&shared), Vec::new(), false);
    while arrivals.recv_many(&mut batch, LARGEST).await > 0 {
        if is_busy && batch.len() + arrivals.len() < LARGEST {
            sleep(GATHERING).await;
        }
        gather(&mut arrivals, &mut batch).await;
        is_busy = batch.len() > 1;
        // A quiet service then never opens the lane's connection, which costs Postgres a process.
        let can_borrow = !is_busy && pool.size() == 0 && shared.num_idle() > 0;
        let outcomes =
            timeout(PATIENCE, run(if can_borrow { &shared } else { &pool }, &batch)).await;
        match outcomes.context("the database did not answer").flatten() {
            Ok(outcomes) => {
                for (waiting, outcome) in batch.drain(..).zip(outcomes) {
                    drop(waiting.reply.send(Ok(outcome)));
                }
            }
            Err(error) => {
                // A connection that went silent may never come back to its pool.
                pool = own_connection(&shared);
                for waiting in batch.drain(..) {
                    drop(waiting.reply.send(Err(anyhow!("{error:#}"))));
                }
            }
        }
    }
    pool.close().await;
}

/// Yields to other tasks for as long as they add requests.
async fn gather<T: Batched>(arrivals: &mut Arrivals<T>, batch: &mut Vec<Waiting<T>>) {
    while batch.len() < LARGEST {
        yield_now().await;
        if arrivals.is_empty() {
            break;
        }
        arrivals.recv_many(batch, LARGEST - batch.len()).await;
    }
    batch.retain(|waiting| !waiting.reply.is_closed());
}

/// Fails only if the connection did, in which case the batch may have been committed.
async fn run<T: Batched>(pool: &PgPool, batch: &[Waiting<T>]) -> Result<Vec<Option<T::Outcome>>> {
    let requests: Vec<&T> = batch.iter().map(|waiting| &*waiting.request).collect();
    if requests.is_empty() {
        return Ok(Vec::new());
    }
    match Box::pin(T::run(pool, &requests, IfLocked::Skip)).await {
        Err(error) if !is_connection_lost(&error) => {
            tracing::debug!("a batch failed, so its requests are run one by one: {error:#}");
            Ok(batch.iter().map(|_| None).collect())
        }
        outcomes => outcomes,
    }
}

fn is_connection_lost(error: &anyhow::Error) -> bool {
    match error.downcast_ref() {
        // Class 57 is a server that is shutting down.
        Some(sqlx::Error::Database(error)) => error.code().is_some_and(|it| it.starts_with("57")),
        Some(sqlx::Error::Io(_) | sqlx::Error::Protocol(_) | sqlx::Error::PoolTimedOut) => true,
        _ => false,
    }
}

/// One entry per request: its outcome if it was `taken`, or else `None`.
pub fn spread<T>(taken: &[bool], outcomes: Vec<T>) -> Vec<Option<T>> {
    let mut outcomes = outcomes.into_iter();
    taken.iter().map(|&is_taken| if is_taken { outcomes.next() } else { None }).collect()
}

/// Groups rows by the position of their request, which Postgres counts from 1.
pub fn by_place<T>(count: usize, rows: Vec<(i64, T)>) -> Vec<Vec<T>> {
    let mut each: Vec<_> = std::iter::repeat_with(Vec::new).take(count).collect();
    for (place, row) in rows {
        if let Some(rows) = usize::try_from(place - 1).ok().and_then(|index| each.get_mut(index)) {
            rows.push(row);
        }
    }
    each
}
