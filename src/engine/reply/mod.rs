mod parts;

pub use parts::{PartKind, Reply, asks_anything, only_asks};
