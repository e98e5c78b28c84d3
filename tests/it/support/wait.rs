//! Waiting on a condition.

use std::time::Duration;

use tokio::time::{Instant, sleep};

/// Generous, since it only matters when a test fails.
const PATIENCE: Duration = Duration::from_secs(90);
/// Most conditions hold within moments, and a long wait should not keep a core busy.
const FIRST_PAUSE: Duration = Duration::from_millis(15);
const LONGEST_PAUSE: Duration = Duration::from_millis(100);

pub async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let began = Instant::now();
    while !holds().await {
        assert!(began.elapsed() < PATIENCE, "gave up waiting until {what}");
        sleep((began.elapsed() / 4).clamp(FIRST_PAUSE, LONGEST_PAUSE)).await;
    }
}
