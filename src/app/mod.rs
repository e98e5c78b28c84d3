//! The list of features, the wiring of the service, and the command line.

pub mod cli;
pub mod features;
mod listener;
mod service;

pub use features::all_features;
pub use service::Service;
