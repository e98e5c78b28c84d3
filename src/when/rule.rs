//! The three kinds of schedule, as they are stored.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::recurrence::Recurrence;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Rule {
    Once {
        at: DateTime<Utc>,
    },
    /// Elapsed time, which neither clock changes nor travel affect.
    Interval {
        start: DateTime<Utc>,
        seconds: i64,
        count: Option<u32>,
    },
    Calendar(Recurrence),
}
