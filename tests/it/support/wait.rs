//! Waiting on a condition.

use std::time::Duration;

use tokio::time::{Instant, sleep};

/// Generous, since it only matters when a test fails.
const PATIENCE: Duration = Duration::from_secs(90);

pub async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds().await {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        sleep(Duration::from_millis(25)).await;
    }
}
