//! Keeps the background loops alive. One that panics is started again, and one that keeps doing so
//! is named by `/ready`.

use parking_lot::{Mutex, MutexGuard};
use std::{collections::BTreeSet, panic::AssertUnwindSafe, pin::pin, time::Duration};

use futures::FutureExt;
use tokio::time::{sleep, timeout};

const RESTART_AFTER: Duration = Duration::from_secs(1);
/// A loop that has run this long counts as healthy.
const STEADY_AFTER: Duration = Duration::from_secs(5);
const FAILING_AT: u32 = 3;

#[derive(Default)]
pub struct Supervisor {
    failing: Mutex<BTreeSet<&'static str>>,
}

impl Supervisor {
    /// Returns when the duty does, which it may if the settings leave it nothing to do.
    pub async fn supervise<F: Future<Output = ()>>(
        &self,
        name: &'static str,
        start: impl Fn() -> F,
    ) {
        let mut panics = 0;
        loop {
            let mut duty = pin!(AssertUnwindSafe(start()).catch_unwind());
            let ended = match timeout(STEADY_AFTER, &mut duty).await {
                Ok(ended) => ended,
                Err(_) => {
                    panics = 0;
                    self.names().remove(name);
                    duty.await
                }
            };
            if ended.is_ok() {
                self.names().remove(name);
                return;
            }
            panics += 1;
            tracing::error!(duty = name, "a background loop panicked, and is started again");
            if panics >= FAILING_AT {
                self.names().insert(name);
            }
            sleep(RESTART_AFTER).await;
        }
    }

    /// The duties that panic as soon as they start.
    pub fn failing(&self) -> Vec<&'static str> {
        self.names().iter().copied().collect()
    }

    fn names(&self) -> MutexGuard<'_, BTreeSet<&'static str>> {
        self.failing.lock()
    }
}
