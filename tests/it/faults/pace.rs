//! Keeps the traffic and the faults in step, so that every fault strikes a busy service.

use std::time::Duration;

use tokio::{
    sync::watch,
    time::{Instant, sleep, sleep_until, timeout},
};

/// For the backlog, and for replies that were lost with their webhook.
pub const SETTLING: Duration = Duration::from_secs(400);
const TEXTS_PER_ROUND: usize = 500;
/// About as long as one round of faults takes, most of it for the freeze.
const ROUND_TIME: Duration = Duration::from_secs(25);

pub struct Pace {
    pub total: usize,
    began: Instant,
    accepted: watch::Sender<usize>,
    /// The traffic waits at this many texts for the faults to catch up.
    allowed: watch::Sender<usize>,
}

impl Pace {
    pub fn new(total: usize) -> Self {
        let (accepted, allowed) = Default::default();
        Self { total, began: Instant::now(), accepted, allowed }
    }

    pub fn rounds(&self) -> usize {
        self.total.div_ceil(TEXTS_PER_ROUND)
    }

    /// Waits for the turn of a text that belongs this far into the traffic, from 0 to 1.
    pub async fn turn(&self, share: f64) {
        sleep_until(self.began + ROUND_TIME.mul_f64(self.rounds() as f64 * share)).await;
        let has_room = |allowed: &usize| *self.accepted.borrow() < *allowed;
        self.allowed.subscribe().wait_for(has_room).await.map(drop).unwrap();
    }

    pub fn count_text(&self) {
        self.accepted.send_modify(|accepted| *accepted += 1);
    }

    /// Lets the traffic run until `part` in `parts` of it is accepted.
    pub fn allow(&self, part: usize, parts: usize) {
        self.allowed.send_replace(self.total * part / parts);
    }

    /// Waits until `part` in `parts` of the traffic is accepted.
    pub async fn reached(&self, part: usize, parts: usize) {
        let mut accepted = self.accepted.subscribe();
        let reached = accepted.wait_for(|accepted| *accepted >= self.total * part / parts);
        assert!(timeout(SETTLING, reached).await.is_ok(), "no more texts are accepted");
    }
}

/// Waits for as long as a lost reply may take.
pub async fn eventually(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let deadline = Instant::now() + SETTLING;
    while !holds().await {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        sleep(Duration::from_millis(200)).await;
    }
}
