//! The durable queue. The jobs of one group run one at a time and in order, and each has one
//! holder: a holder that stalls past its lease can write nothing more.

mod dispatcher;
mod fenced;
mod job;
mod lease;

pub use dispatcher::{Queue, Task};
pub use fenced::Fenced;
pub use job::{Job, claim_out_of_turn, open_run, open_runs_held};
pub use lease::Lease;

/// How long a job stays with a holder that has gone silent.
const LEASE_SECONDS: i32 = 10;
