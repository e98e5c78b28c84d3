//! What became of a text after Twilio accepted it.

use url::{Host, Url};

use super::errors;
use crate::{
    base::{PartId, config::under, is_public},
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
    // Twilio refuses the whole text over a callback whose host is local or has an underscore.
    let usable = match public_url.host()? {
        Host::Domain(name) => {
            let (_, top) = name.trim_end_matches('.').rsplit_once('.')?;
            !name.contains('_') && !["localhost", "local", "internal", "lan"].contains(&top)
        }
        Host::Ipv4(address) => is_public(address.into()),
        Host::Ipv6(address) => is_public(address.into()),
    };
    usable.then(|| under(public_url.as_str(), &format!("/webhook/status?part={part}")))
}
