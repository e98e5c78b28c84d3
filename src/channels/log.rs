//! A provider's log of messages, which settles what webhooks and replies left in doubt.

use async_trait::async_trait;
use chrono::{DateTime, Utc};

use super::{error::SendError, inbound::Inbound, media::Media};
use crate::base::Address;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Report {
    pub provider_id: String,
    pub progress: Progress,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Progress {
    /// With Twilio or the carrier.
    Underway,
    Delivered,
    Failed(SendError),
}

/// A text of ours without the words that Twilio puts before it on a trial account.
pub fn without_trial_notice(body: &str) -> &str {
    body.strip_prefix("Sent from your Twilio trial account - ").unwrap_or(body)
}

/// A text of ours as the log has it.
pub struct Logged {
    pub report: Report,
    pub from: Option<Address>,
    pub created_at: Option<DateTime<Utc>>,
    pub(super) body: String,
}

impl Logged {
    /// Whether it could be the text with this body. One whose body was redacted could be any.
    pub fn carries(&self, body: &str, in_template: bool) -> bool {
        let logged = without_trial_notice(&self.body).trim();
        logged.is_empty() || logged == body || (in_template && logged.contains(body))
    }
}

#[async_trait]
pub trait MessageLog: Send + Sync {
    /// Whether the operator wants the log read for texts whose webhook never arrived.
    fn catches_up(&self) -> bool;

    /// Our own addresses that the settings name.
    fn own_addresses(&self) -> Vec<Address>;

    /// The texts that the provider has accepted for `to` since about `since`, oldest first.
    async fn sent_to(&self, to: &Address, since: DateTime<Utc>) -> Result<Vec<Logged>, SendError>;

    /// The texts that reached our address `to` at or after `since`, oldest first. Each comes with
    /// whether it has attachments, for which see [`Self::media_of`].
    async fn received(
        &self,
        to: &Address,
        since: DateTime<Utc>,
    ) -> Result<Vec<(Inbound, bool)>, SendError>;

    async fn media_of(&self, provider_id: &str) -> Result<Vec<Media>, SendError>;
}
