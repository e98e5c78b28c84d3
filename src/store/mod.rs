//! store
pub mod cluster;
