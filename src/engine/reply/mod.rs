//! Replies: their typed parts, and what is stored and sent beside them.

mod long_answer;
pub mod notes;
mod parts;
pub mod welcome;

pub use long_answer::{KeptAnswer, LongAnswer, LongAnswers};
pub use parts::{PartKind, Reply, asks_anything, only_asks};
