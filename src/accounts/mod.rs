//! People's mailboxes and calendars, each behind one trait, whoever hosts them.

pub mod calendar;
mod error;
pub mod google;
pub mod hosts;
pub mod key_check;
mod keyring;
pub mod mail;
pub mod transport;
mod vault;

pub use error::AccountError;
pub use keyring::{Keyring, MailServers, Protocol, Samples, Servers};
pub use vault::Vault;
