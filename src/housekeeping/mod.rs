//! Removes what is no longer to be kept: old records, and people who have asked to be erased.

mod erasure;
mod retention;

pub use erasure::{erase_after_farewell, hand_back_grants};
pub use retention::keep_pruning;
