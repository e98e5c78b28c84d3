//! What the rest of Textaide may ask of a channel, and the ways in which sending fails.

use std::time::Duration;

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::media::{Download, Media, MediaError};
use crate::base::{Address, PartId};

#[async_trait]
pub trait Transport: Send + Sync {
    /// Hands one part to the provider. Success means accepted, which is not yet delivered.
    async fn send(&self, part: &Outgoing) -> Result<Sent, SendError>;

    /// The texts like `part` that the provider has accepted since about `since`. One of them may
    /// belong to an earlier part with the same words, so leave out the ids already known.
    async fn find_sent(
        &self,
        part: &Outgoing,
        since: DateTime<Utc>,
    ) -> Result<Vec<Sent>, SendError>;

    /// Shows `to` that their text `provider_id` is being worked on, where the channel can.
    async fn show_typing(&self, to: &Address, provider_id: &str) -> Result<(), SendError>;

    /// Fetches an attachment from the provider's own hosts.
    async fn download(&self, media: &Media) -> Result<Download, MediaError>;
}

/// One rendered part of a reply.
#[derive(Debug, Clone, PartialEq)]
pub struct Outgoing {
    pub id: PartId,
    pub to: Address,
    /// Which of our addresses to send from. The configured one is used if there is none.
    pub from: Option<Address>,
    pub body: String,
    /// Send `body` as the value of the WhatsApp template.
    pub template: bool,
    /// Rows of answers to offer as buttons, where the channel has them. A tap texts the label.
    pub buttons: Vec<Vec<String>>,
}

impl Outgoing {
    pub fn text(id: PartId, to: Address, from: Option<Address>, body: impl Into<String>) -> Self {
        Self { id, to, from, body: body.into(), template: false, buttons: Vec::new() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sent {
    pub provider_id: String,
}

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
    /// Not sendable this way, but a template or another address may work.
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
