//! The durable queue. The jobs of one group run one at a time and in order, and each has one
//! holder: a holder that stalls past its lease can write nothing more.

mod dispatcher;
pub mod jobs;
mod lease;

pub use dispatcher::{Queue, Task};
pub use jobs::{Claim, Holder, NewJob};
pub use lease::{Lease, LeaseLost};

/// How long a job stays with a holder that has gone silent.
pub const LEASE_SECONDS: i32 = 10;
