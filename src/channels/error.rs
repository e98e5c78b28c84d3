//! The ways in which a call to a provider fails.

use std::time::Duration;

/// A failed call to a provider. It holds no secret and none of the text.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{explanation}")]
pub struct SendError {
    pub kind: Failure,
    /// The provider's own error code.
    pub code: Option<i32>,
    /// What happened and what to do about it, for the operator.
    pub explanation: String,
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
    /// Not sendable this way, but another address may work.
    OtherChannel,
}

impl SendError {
    pub fn new(kind: Failure, explanation: impl Into<String>) -> Self {
        Self { kind, code: None, explanation: explanation.into() }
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
