//! The durable queue. The jobs of one group run one at a time and in order, and each has one
//! holder: a holder that stalls past its lease can write nothing more.

mod dispatcher;
pub mod jobs;
mod lease;

pub(crate) use dispatcher::Queue;
pub use jobs::NewJob;
pub(crate) use jobs::{Claim, Queued, Sent, delete, fence, queued, send, take_out_of_turn};
pub(crate) use lease::{Lease, LeaseLost};
