//! What every change to a person's data shares: how it is refused, and how it quotes them.

use crate::{
    base::{ToWords, Words, without_nul},
    channels,
    when::Refusal,
};

#[derive(Debug, thiserror::Error)]
pub enum ActionError {
    /// Nothing was changed, and this says why in words for a person or a model.
    #[error("{0}")]
    Refused(Words),
    /// As `Refused`, but code tells the person, so that a model cannot drop or reword it.
    #[error("{0}")]
    Told(Words),
    #[error(transparent)]
    Failed(#[from] anyhow::Error),
}

impl ActionError {
    pub fn refused(reason: impl Into<Words>) -> Self {
        Self::Refused(reason.into())
    }

    /// A refusal that code tells the person itself. `reason` must quote no untrusted text.
    pub fn told(reason: impl Into<Words>) -> Self {
        Self::Told(reason.into())
    }
}

impl From<sqlx::Error> for ActionError {
    fn from(error: sqlx::Error) -> Self {
        Self::Failed(error.into())
    }
}

impl From<Refusal> for ActionError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.to_words())
    }
}

pub type ActionResult<T> = Result<T, ActionError>;

/// Someone's own words inside a line of ours, kept clear of any formatting.
pub fn quote(text: &str) -> String {
    channels::literal(text)
}

/// `text` trimmed, provided that it holds from one to `limit` characters.
pub fn bounded(what: impl Into<Words>, text: &str, limit: usize) -> ActionResult<String> {
    let (what, text): (Words, _) = (what.into(), without_nul(text).trim().to_owned());
    match text.chars().count() {
        0 => Err(ActionError::refused(phrase!(field_empty, what))),
        length if length > limit => Err(ActionError::refused(phrase!(field_too_long, what, limit))),
        _ => Ok(text),
    }
}
