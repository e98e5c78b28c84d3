//! What became of a text after Twilio accepted it.

use url::Url;

use super::errors;
use crate::{
    base::{PartId, config::under},
    channels::transport::SendError,
};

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

impl Progress {
    pub(super) fn read(status: &str, code: Option<i32>) -> Self {
        match status {
            "delivered" | "read" => Self::Delivered,
            "failed" | "undelivered" | "canceled" => Self::Failed(errors::undelivered(code)),
            _ => Self::Underway,
        }
    }
}

/// Where Twilio is to report on a part. The URL names the part, because a report can arrive before
/// Twilio has told us its own id, and for a TwiML reply it never does.
pub(super) fn status_url(public_url: &Url, part: PartId) -> Option<String> {
    // Twilio refuses the whole text over an underscore in the callback's host.
    let usable = !public_url.host_str()?.contains('_');
    usable.then(|| under(public_url.as_str(), &format!("/webhook/status?part={part}")))
}
