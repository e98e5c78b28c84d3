//! SMS and WhatsApp through Twilio: its webhooks coming in, and its REST API going out.

mod client;
mod download;
mod errors;
mod form;
mod listing;
mod number;
mod signature;
mod status;
mod twiml;

use crate::{
    base::{Address, Channel},
    channels::inbound::Keyword,
};

pub(crate) use client::SANDBOX_NUMBER;
pub use client::Twilio;
pub(crate) use errors::{OPTED_OUT, OUTSIDE_WINDOW, undelivered};
pub use form::{BadForm, Form};
pub(crate) use listing::{Logged, without_trial_notice};
pub(crate) use number::webhook_url;
pub use signature::verify;
pub(crate) use status::{Progress, Report};
pub use twiml::twiml;

/// The subscription keyword that an SMS consists of, if any.
///
/// YES also lifts a block, but only for someone who is blocked, so see `Inbound::consent` for that.
fn keyword(from: &Address, body: &str) -> Option<Keyword> {
    if from.channel() != Channel::Sms {
        return None;
    }
    match body.trim().to_ascii_uppercase().as_str() {
        "STOP" | "STOPALL" | "UNSUBSCRIBE" | "CANCEL" | "END" | "QUIT" | "REVOKE" | "OPTOUT" => {
            Some(Keyword::Stop)
        }
        "START" | "UNSTOP" => Some(Keyword::Start),
        "HELP" | "INFO" => Some(Keyword::Help),
        _ => None,
    }
}
