//! People's mailboxes and calendars, each behind one trait, whoever hosts them.

pub mod accounts;
pub mod caldav;
pub mod calendar;
mod error;
pub mod google;
pub mod imap;
pub(crate) mod key_check;
mod keyring;
pub mod mail;
pub mod mcp;
mod transport;
mod vault;

pub use accounts::Account;
pub(crate) use accounts::{AccountKind, Purpose};
pub use error::AccountError;
pub use keyring::{Keyring, MailServers, Servers};
pub(crate) use keyring::{Protocol, Samples};
pub use transport::Intent;
pub use vault::Vault;
