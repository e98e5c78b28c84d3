//! Signing in to Google and calling its APIs.

pub mod calendar;
mod client;
mod gmail;
mod identity;
mod oauth;
mod session;

pub use client::Google;
pub use gmail::Gmail;
pub use oauth::{Grant, Permission};
pub use session::{Api, Session};

/// Where Google sends a person back to, under the service's own address.
pub const CALLBACK: &str = "auth/google/callback";
