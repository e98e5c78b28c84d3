//! People's mailboxes and calendars, each behind one trait, whoever hosts them.

pub mod calendar;
mod error;
pub mod google;
mod hosts;
pub(crate) mod key_check;
mod keyring;
pub mod mail;
mod transport;
mod vault;

pub use error::AccountError;
pub use hosts::{HostGuard, is_public};
pub use keyring::{Keyring, MailServers, Servers};
pub(crate) use keyring::{Protocol, Samples};
pub use transport::Access;
pub use vault::Vault;
