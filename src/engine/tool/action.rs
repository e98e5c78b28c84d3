//! What every change to a person's data shares: how it is refused, and how it quotes them.

use crate::{base::without_nul, channels, connectors::mail::BadQuery, when::Refusal};

#[derive(Debug, thiserror::Error)]
pub enum ActionError {
    /// Nothing was changed, and this says why in words for a person or a model.
    #[error("{0}")]
    Refused(String),
    /// As `Refused`, but code tells the person, so that a model cannot drop the amount.
    #[error("{0}")]
    TooCostly(String),
    #[error(transparent)]
    Failed(#[from] anyhow::Error),
}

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

pub type ActionResult<T> = Result<T, ActionError>;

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
