//! The time that people live by. Leases and time-outs use real time instead.

use parking_lot::Mutex;
use std::sync::Arc;

use chrono::{DateTime, Utc};

/// The source of the present moment. Clones share one time.
#[derive(Debug, Clone, Default)]
pub struct Clock(Arc<Mutex<Option<DateTime<Utc>>>>);

impl Clock {
    pub fn system() -> Self {
        Self::default()
    }

    /// Stops this clock at `moment`, until it is set again.
    pub fn set(&self, moment: DateTime<Utc>) {
        *self.0.lock() = Some(moment);
    }

    pub fn now(&self) -> DateTime<Utc> {
        self.0.lock().unwrap_or_else(Utc::now)
    }
}
