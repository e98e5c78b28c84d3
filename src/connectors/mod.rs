//! People's mailboxes and calendars, each behind one trait, whoever hosts them.

mod error;
mod keyring;
mod password;
mod transport;
mod vault;
pub mod accounts;
pub mod caldav;
pub mod calendar;
pub mod google;
pub mod imap;
pub mod mail;
pub mod mcp;
pub(crate) mod key_check;
pub(crate) mod provider;

pub use accounts::Account;
pub use error::AccountError;
pub use keyring::Keyring;
pub use password::{MailServers, Servers};
pub use transport::Intent;
pub use vault::Vault;
pub(crate) use accounts::Purpose;
pub(crate) use keyring::{Providers, configured_providers};
pub(crate) use provider::{AccountProvider, ConsentFlow, Credentials, Protocol};

