//! The ways in which a call to a provider fails.

use std::{fmt, time::Duration};

use crate::base::{clip, one_line, without_invisible, without_nul, without_tokens};

/// In characters.
const LONGEST_MESSAGE: usize = 500;

/// A failed call to a provider. It holds no secret, and neither `Display` nor `Debug` shows any of
/// the text, so it is safe to log.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{explanation}")]
pub struct SendError {
    pub kind: Failure,
    /// The provider's own error code.
    pub code: Option<i32>,
    /// What happened and what to do about it, for the operator.
    pub explanation: String,
    /// The provider's own words, which may quote a number or the text.
    pub provider_message: Option<String>,
}

impl fmt::Debug for SendError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.kind, self.explanation)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    /// Not sent, and worth trying again.
    Retry { after: Option<Duration> },
    /// Perhaps sent: look before sending again.
    Unclear,
    /// Not sent, and trying again would not help.
    GiveUp,
    /// The person has asked for no more texts.
    OptedOut,
    /// The reply window has closed, but a template or another address may work.
    WindowClosed,
    /// Too long for this carrier, but shorter parts may work.
    TooLong,
    /// Not sendable this way, but another address may work.
    OtherChannel,
}

impl SendError {
    pub fn new(kind: Failure, explanation: impl Into<String>) -> Self {
        Self { kind, code: None, explanation: explanation.into(), provider_message: None }
    }

    /// Adds what the provider said, without our `key` or any private link.
    pub(super) fn quoting(self, message: &str, key: &str) -> Self {
        let message = one_line(&without_invisible(&without_nul(message))).replace(key, "[key]");
        let message = clip(&without_tokens(&message), LONGEST_MESSAGE);
        Self { provider_message: (!message.is_empty()).then_some(message), ..self }
    }

    /// The explanation and the provider's own words. Never for the log, or for people who text.
    pub fn for_operator(&self) -> String {
        match &self.provider_message {
            Some(message) => format!("{self} The provider said: {message}"),
            None => self.to_string(),
        }
    }

    /// Whether the same request may succeed a moment later.
    pub fn is_passing(&self) -> bool {
        matches!(self.kind, Failure::Retry { .. } | Failure::Unclear)
    }

    /// A request that got no usable answer. `error` is not quoted, as its URL may hold a token.
    pub(super) fn unanswered(provider: &str, error: &reqwest::Error) -> Self {
        if error.is_connect() {
            let explanation = format!("{provider} could not be reached. Check the network.");
            Self::new(Failure::Retry { after: None }, explanation)
        } else {
            Self::new(Failure::Unclear, format!("{provider} gave no clear answer in time."))
        }
    }
}
