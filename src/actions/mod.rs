//! Every change to a person's data. Each action writes its receipt and its way back in the
//! transaction of the change itself, so a receipt never tells of something that did not happen.

pub mod access;
pub mod accounts;
mod calendar;
pub mod contacts;
pub mod facts;
pub mod held;
pub mod link;
pub mod lists;
pub mod mail;
pub mod pages;
pub mod personal;
pub mod quiet;
pub mod reminders;
mod scope;
pub mod settings;
pub mod skills;
pub mod threads;
pub mod undo;
pub mod watches;
pub mod zones;

use crate::{base::without_nul, channels, connectors::mail::BadQuery, when::Refusal};

pub use accounts::{LINK_TERMS, issue_link, numbered, turned_down, uses};
pub use calendar::EventChange;
pub use contacts::Recipient;
pub use mail::listed;
pub use scope::Scope;
pub use skills::{NewSkill, description, triggers};
pub use threads::MOST_OPEN;
pub use undo::Reversal;
pub use watches::INTERVAL;

#[derive(Debug, thiserror::Error)]
pub enum ActionError {
    /// Nothing was changed, and this says why in words for a person or a model.
    #[error("{0}")]
    Refused(String),
    /// As `Refused`, but code tells the person, so that the figure cannot get lost on the way.
    #[error("{0}")]
    TooCostly(String),
    #[error(transparent)]
    Failed(#[from] anyhow::Error),
}

pub type ActionResult<T> = Result<T, ActionError>;

impl ActionError {
    pub fn refused(reason: impl Into<String>) -> Self {
        Self::Refused(reason.into())
    }
}

impl From<sqlx::Error> for ActionError {
    fn from(error: sqlx::Error) -> Self {
        Self::Failed(error.into())
    }
}

impl From<Refusal> for ActionError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.to_string())
    }
}

impl From<BadQuery> for ActionError {
    fn from(bad: BadQuery) -> Self {
        Self::Refused(bad.to_string())
    }
}

/// Someone's own words inside a line of ours, kept clear of any formatting.
pub fn quote(text: &str) -> String {
    channels::literal(text)
}

/// `text` trimmed, provided that it holds from one to `limit` characters.
pub fn bounded(what: &str, text: &str, limit: usize) -> ActionResult<String> {
    let text = without_nul(text).trim().to_owned();
    match text.chars().count() {
        0 => Err(ActionError::refused(format!("The {what} is empty."))),
        length if length > limit => Err(ActionError::refused(format!(
            "The {what} is too long: the limit is {limit} characters."
        ))),
        _ => Ok(text),
    }
}
