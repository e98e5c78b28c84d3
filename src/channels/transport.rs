//! What the rest of Textaide may ask of a channel, and the ways in which sending fails.

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::{
    error::SendError,
    media::{Download, Media, MediaError},
};
use crate::base::{Address, Channel, PartId};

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

    /// The error that sending would end in, for a part that is known to be unsendable.
    fn refusal(&self, obstacle: Obstacle) -> SendError;

    /// Whether a part can be sent as a template once the reply window has closed.
    fn has_template(&self) -> bool {
        false
    }

    /// Whether it can write on `channel` to someone who has never written there.
    fn can_write_first(&self, _channel: Channel) -> bool {
        false
    }
}

#[derive(Clone, Copy)]
pub enum Obstacle {
    OptedOut,
    WindowClosed,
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
