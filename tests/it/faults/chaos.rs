//! The faults, spread evenly over the traffic in a seeded order.

use std::{
    collections::BTreeMap,
    env, fs,
    path::Path,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use futures::future::join_all;
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use tokio::time::{sleep, timeout};

use super::pace::Pace;
use crate::support::{Process, World, until};

const COPIES: usize = 3;
/// Longer than a lease.
const FREEZE: Duration = Duration::from_secs(13);
/// By how many faults the traffic may run ahead.
const LEAD: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    KillCopy,
    /// Every copy, while a run has had its effect and has yet to answer.
    KillAllAfterEffect,
    FreezeCopy,
    CrashPostgres,
    TwilioFails,
    TwilioHangs,
    TwilioDropsReply,
}

const ROUND: [Fault; 8] = [
    Fault::KillCopy,
    Fault::KillCopy,
    Fault::KillCopy,
    Fault::FreezeCopy,
    Fault::CrashPostgres,
    Fault::TwilioFails,
    Fault::TwilioHangs,
    Fault::TwilioDropsReply,
];

/// While it is set, the model hangs on the first turn that follows a tool call.
#[derive(Clone, Default)]
pub struct Trap(Arc<AtomicBool>);

impl Trap {
    pub fn catches(&self) -> bool {
        self.0.swap(false, Ordering::Relaxed)
    }

    async fn spring(&self) {
        self.0.store(true, Ordering::Relaxed);
        until("a run is caught", async || !self.0.load(Ordering::Relaxed)).await;
    }
}

async fn spawn(world: &World) -> Process {
    match env::var_os("FAULTS_BINARY") {
        Some(binary) => world.spawn_from(&fs::canonicalize(binary).expect("FAULTS_BINARY")).await,
        None => world.spawn().await,
    }
}

pub struct Copies(Mutex<Vec<Process>>);

impl Copies {
    pub async fn start(world: &World) -> Self {
        Self(Mutex::new(join_all((0..COPIES).map(|_| spawn(world))).await))
    }

    /// Kills one copy, and starts another in its place.
    pub async fn replace(&self, world: &World, copy: usize) {
        self.0.lock().unwrap()[copy].signal(Signal::SIGKILL);
        let successor = spawn(world).await;
        self.0.lock().unwrap()[copy] = successor;
    }

    pub fn any_url(&self, random: &mut StdRng) -> String {
        let copies = self.0.lock().unwrap();
        copies[random.random_range(0..copies.len())].url.clone()
    }
}

/// Returns how often each fault struck.
pub async fn run(
    world: &World,
    copies: &Copies,
    trap: &Trap,
    cluster: &Path,
    seed: u64,
    pace: &Pace,
) -> BTreeMap<Fault, usize> {
    let mut random = StdRng::seed_from_u64(seed);
    let mut faults = ROUND.repeat(pace.rounds());
    faults.shuffle(&mut random);
    // First, since it needs traffic that is still to come.
    faults.insert(0, Fault::KillAllAfterEffect);
    let mut struck = BTreeMap::new();
    for (position, &fault) in faults.iter().enumerate() {
        pace.allow(position + 1 + LEAD, faults.len() + 1);
        pace.reached(position + 1, faults.len() + 1).await;
        let copy = random.random_range(0..COPIES);
        match fault {
            Fault::KillCopy => copies.replace(world, copy).await,
            Fault::KillAllAfterEffect => {
                trap.spring().await;
                copies.0.lock().unwrap().iter().for_each(|copy| copy.signal(Signal::SIGKILL));
                let successors = Copies::start(world).await.0.into_inner().unwrap();
                *copies.0.lock().unwrap() = successors;
            }
            Fault::FreezeCopy => {
                copies.0.lock().unwrap()[copy].signal(Signal::SIGSTOP);
                sleep(FREEZE).await;
                copies.0.lock().unwrap()[copy].signal(Signal::SIGCONT);
            }
            Fault::CrashPostgres => crash_postgres(world, cluster).await,
            Fault::TwilioFails => {
                world.twilio.fail_next(5, if random.random() { 429 } else { 500 });
            }
            Fault::TwilioHangs => {
                let send = world.twilio.hold_next();
                timeout(Duration::from_secs(5), send.arrived()).await.ok();
                sleep(Duration::from_secs(2)).await;
            }
            Fault::TwilioDropsReply => world.twilio.drop_next_reply(),
        }
        *struck.entry(fault).or_default() += 1;
    }
    struck
}

/// Stops this test's own Postgres without a checkpoint. Its supervisor starts it again.
async fn crash_postgres(world: &World, cluster: &Path) {
    let started = "select pg_postmaster_start_time()::text";
    let before = world.column(started).await;
    let pid_file = fs::read_to_string(cluster.join("postmaster.pid")).unwrap();
    let pid = pid_file.lines().next().unwrap().parse().unwrap();
    kill(Pid::from_raw(pid), Signal::SIGQUIT).unwrap();
    until("Postgres is back", async || {
        let now = sqlx::query_scalar::<_, String>(started).fetch_all(world.pool()).await;
        now.is_ok_and(|now| now != before)
    })
    .await;
}
