//! Takes a text from any channel through to its answer. Once [`receive`] has returned, the text
//! is either committed with a job that will answer it, or was turned away.

mod accept;
mod album;
mod answered_elsewhere;
mod arrivals;
mod attachments;
mod attend;
mod auto_reply;
mod burst;
pub mod catch_up;
mod incoming;
mod intake;
mod overtake;
mod rate;
mod receive;
mod route;
mod sender;
pub mod senders;
mod submit;
mod waiting;
mod webhook_reply;

pub use attend::resume;
pub use incoming::Arrival;
pub use overtake::overtake;
pub use receive::receive;
pub use submit::submit;
