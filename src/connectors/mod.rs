//! People's mailboxes and calendars, each behind one trait, whoever hosts them.

pub mod accounts;
pub mod caldav;
pub mod calendar;
mod charset;
pub mod documents;
mod error;
pub mod google;
pub mod imap;
pub(crate) mod key_check;
mod keyring;
pub mod mail;
pub mod mcp;
pub mod microsoft;
mod oauth;
mod password;
pub(crate) mod provider;
mod secret;
mod transport;
mod vault;
pub mod web;

pub(crate) use accounts::Account;
pub use accounts::Purpose;
pub use error::AccountError;
pub use keyring::Keyring;
pub(crate) use keyring::{Providers, configured_providers};
pub use oauth::patient_until;
pub use password::{MailServers, Servers};
pub use provider::Credentials;
pub(crate) use provider::{AccountProvider, ConsentFlow, Protocol};
pub use secret::Secret;
pub use transport::Intent;
pub use vault::Vault;
