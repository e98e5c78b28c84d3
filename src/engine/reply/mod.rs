pub mod notes;
mod parts;
pub mod welcome;

pub use parts::{PartKind, Reply, asks_anything, only_asks};
