//! Signing in to Google and calling its APIs.

mod client;
mod gmail;
mod identity;
mod oauth;
mod provider;
mod session;
pub mod calendar;

pub use client::Google;
pub use gmail::Gmail;
pub use oauth::{Grant, Permission};
pub use session::{Api, Session};
pub(crate) use provider::GoogleAccounts;

