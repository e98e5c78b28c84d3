//! The scheduler agent's tools. A model passes on the person's words, and code finds the time.

mod change;
pub mod create;
mod follow_up;
mod from_mail;
mod list;
mod outcome;
mod reach;

pub use change::{Delete, Update};
pub use create::Create;
pub use follow_up::{Finish, Snooze};
pub use list::{List, for_model};
