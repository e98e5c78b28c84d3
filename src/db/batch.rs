//! Lets like requests that arrive together share their statements and their commit. Postgres spends
//! far more on starting a statement than on a row, so this is what makes a busy service cheap.
//!
//! A lone request goes at once. One whose person is locked, or that is at fault, is done alone
//! and so holds up no other.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use async_trait::async_trait;
use sqlx::{Connection, PgPool};
use tokio::{
    sync::{mpsc, oneshot},
    task::yield_now,
    time::{sleep, timeout},
};

use super::{
    Conn,
    database::{self, SURELY_ALIVE},
};

const LARGEST: usize = 64;
/// How long a batch waits for more requests, once they have begun to come in company. The timer
/// rounds it up to its next millisecond.
const GATHERING: Duration = Duration::from_micros(1);
/// After this, the connection is taken to be dead.
const PATIENCE: Duration = Duration::from_secs(10);

/// A kind of request to the database.
#[async_trait]
pub trait Batched: Sized + Send + Sync + 'static {
    type Outcome: Send + 'static;

    /// One outcome for each request, in order. It may wait for another's statement, but never for
    /// a transaction, which a frozen copy could keep open. `None` leaves a request to be done alone.
    async fn together(conn: &mut Conn, batch: &[&Self]) -> Result<Vec<Option<Self::Outcome>>>;

    /// Does one request, on a connection of its own, where it may wait.
    async fn alone(&self, conn: &mut Conn) -> Result<Self::Outcome> {
        let outcome = Self::together(conn, &[self]).await?.pop().flatten();
        outcome.context("the person is being erased")
    }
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

    /// For all that is not done in batches.
    pub fn pool(&self) -> &PgPool {
        &self.pool
    }

    /// Hold no connection meanwhile. If the future is dropped, the request may still be done.
    pub async fn submit<T: Batched>(&self, request: T) -> Result<T::Outcome> {
        let request = Arc::new(request);
        let (reply, outcome) = oneshot::channel();
        self.join(Waiting { request: request.clone(), reply });
        match outcome.await.context("a batch broke down")?? {
            Some(outcome) => Ok(outcome),
            None => request.alone(&mut *Box::pin(self.pool.acquire()).await?).await,
        }
    }

    fn lanes(&self) -> MutexGuard<'_, Lanes> {
        self.lanes.lock().unwrap_or_else(PoisonError::into_inner)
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
                tokio::spawn(serve(database::for_a_lane(&self.pool), arrivals));
            }
        }
    }
}

/// Runs a lane's batches one after another, keeping one connection for as long as they come.
async fn serve<T: Batched>(pool: PgPool, mut arrivals: Arrivals<T>) {
    let mut batch = Vec::new();
    while arrivals.recv_many(&mut batch, LARGEST).await > 0 {
        let mut conn = match pool.acquire().await {
            Ok(conn) => conn,
            Err(error) => {
                fail(&mut batch, &error.into());
                continue;
            }
        };
        let mut is_busy = false;
        while !batch.is_empty() {
            if is_busy && batch.len() + arrivals.len() < LARGEST {
                sleep(GATHERING).await;
            }
            gather(&mut arrivals, &mut batch).await;
            is_busy = batch.len() > 1;
            let outcomes = timeout(PATIENCE, run(&mut conn, &batch)).await;
            match outcomes.context("the database did not answer").flatten() {
                Ok(outcomes) => {
                    for (waiting, outcome) in batch.drain(..).zip(outcomes) {
                        drop(waiting.reply.send(Ok(outcome)));
                    }
                    timeout(SURELY_ALIVE, arrivals.recv_many(&mut batch, LARGEST)).await.ok();
                }
                Err(error) => {
                    conn.close_on_drop();
                    fail(&mut batch, &error);
                }
            }
        }
    }
    pool.close().await;
}

/// Lets the tasks that are ready run first, for as long as they bring more requests.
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

/// Fails only if the connection has, in which case the batch may have been committed.
async fn run<T: Batched>(conn: &mut Conn, batch: &[Waiting<T>]) -> Result<Vec<Option<T::Outcome>>> {
    let requests: Vec<&T> = batch.iter().map(|waiting| &*waiting.request).collect();
    if requests.is_empty() {
        return Ok(Vec::new());
    }
    match T::together(conn, &requests).await {
        // The ping also carries the rollback. Alone, the request that was at fault gets its error.
        Err(error) if conn.ping().await.is_ok() => {
            tracing::debug!("a batch failed, and its requests go alone: {error:#}");
            Ok(batch.iter().map(|_| None).collect())
        }
        outcomes => outcomes,
    }
}

fn fail<T: Batched>(batch: &mut Vec<Waiting<T>>, error: &anyhow::Error) {
    for waiting in batch.drain(..) {
        drop(waiting.reply.send(Err(anyhow!("{error:#}"))));
    }
}

/// Spreads the outcomes of the requests that were `taken` over the whole of their batch.
pub fn spread<T>(taken: &[bool], outcomes: Vec<T>) -> Vec<Option<T>> {
    let mut outcomes = outcomes.into_iter();
    taken.iter().map(|&is_taken| if is_taken { outcomes.next() } else { None }).collect()
}

/// Sorts rows to the `count` requests that they answer, which Postgres numbers from 1.
pub fn by_place<T>(count: usize, rows: Vec<(i64, T)>) -> Vec<Vec<T>> {
    let mut each: Vec<_> = std::iter::repeat_with(Vec::new).take(count).collect();
    for (place, row) in rows {
        if let Some(rows) = usize::try_from(place - 1).ok().and_then(|index| each.get_mut(index)) {
            rows.push(row);
        }
    }
    each
}
