mod actions;
mod commands;
mod polling;
mod store;
mod tools;

pub use commands::Watches;
pub use polling::keep_watching;
pub use store::set_stopped;
pub use tools::{List, Start, Stop};
