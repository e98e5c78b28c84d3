pub mod cli;
mod service;

pub use service::Service;
