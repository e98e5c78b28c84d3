//! The list of features, the wiring of the service, and the command line.

pub mod cli;
mod features;
mod service;

pub use service::Service;
