//! Removes what is no longer to be kept: old records, people who have asked to be erased, and
//! jobs that keep failing.

mod erasure;
mod give_up;
mod retention;

pub use erasure::{erase_after_farewell, hand_back_grants};
pub use give_up::give_up;
pub use retention::keep_pruning;
