//! What became of a text after Twilio accepted it.

use url::Url;

use super::errors;
use crate::{
    base::{PartId, config::under},
    channels::log::Progress,
};

pub(super) fn progress(status: &str, code: Option<i32>) -> Progress {
    match status {
        "delivered" | "read" => Progress::Delivered,
        "failed" | "undelivered" | "canceled" => Progress::Failed(errors::undelivered(code)),
        _ => Progress::Underway,
    }
}

/// Where Twilio is to report on a part. The URL names the part, because a report can arrive before
/// Twilio has told us its own id, and for a TwiML reply it never does.
pub(super) fn status_url(public_url: &Url, part: PartId) -> Option<String> {
    // Twilio refuses the whole text over an underscore in the callback's host.
    let usable = !public_url.host_str()?.contains('_');
    usable.then(|| under(public_url.as_str(), &format!("/webhook/status?part={part}")))
}
