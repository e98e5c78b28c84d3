//! Plain types that every other module shares. Nothing here does I/O.

mod address;
mod ids;
mod trust;

pub use address::{Address, BadAddress, Channel};
pub use ids::*;
pub use trust::{Effect, Trust};
