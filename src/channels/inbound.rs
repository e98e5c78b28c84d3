//! A text as it arrives, in the same shape from every channel.

use chrono::{DateTime, Utc};

use super::{format::printable, media::Media};
use crate::base::{Address, Channel};

#[derive(Debug, Clone, PartialEq)]
pub struct Inbound {
    /// The provider's id, which is the same on every redelivery.
    pub provider_id: String,
    pub from: Address,
    /// Which of our own addresses it was sent to, where the channel has several.
    pub to: Option<Address>,
    /// Free of characters that cannot be stored. A shared location is written out in it.
    pub body: String,
    /// When it was sent, if the provider says.
    pub sent_at: Option<DateTime<Utc>>,
    pub media: Vec<Media>,
    /// The id that it shares with other texts, where each file of an album comes in its own.
    pub album: Option<String>,
    /// The provider's id of the earlier text that this one quotes.
    pub quotes: Option<String>,
    /// Written by someone else, and passed on by the sender.
    pub forwarded: bool,
    /// The sender's other address, when WhatsApp gives both a number and a user id.
    pub alias: Option<Address>,
    pub keyword: Option<Keyword>,
}

/// A subscription keyword, which Twilio has already acted on and answered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    Stop,
    Start,
    Help,
}

impl Inbound {
    pub fn text(provider_id: impl Into<String>, from: Address, body: impl AsRef<str>) -> Self {
        Self {
            provider_id: provider_id.into(),
            from,
            to: None,
            body: printable(body.as_ref()),
            sent_at: None,
            media: Vec::new(),
            album: None,
            quotes: None,
            forwarded: false,
            alias: None,
            keyword: None,
        }
    }

    /// Adds a shared location to the body, where models and history will see it.
    pub(super) fn add_location(&mut self, latitude: f64, longitude: f64, names: &[Option<&str>]) {
        let names: String = names.iter().flatten().map(|name| printable(name) + ", ").collect();
        let line = format!("[Shared location: {names}{latitude:.5}, {longitude:.5}]");
        self.body = format!("{}\n{line}", self.body).trim_start().to_owned();
    }

    /// Whether this text gives or withdraws consent to be texted, if it does either.
    pub fn consent(&self, opted_out: bool) -> Option<bool> {
        let is_yes =
            || self.from.channel() == Channel::Sms && self.body.trim().eq_ignore_ascii_case("yes");
        match self.keyword {
            Some(Keyword::Stop) => Some(false),
            // From anyone who has not opted out, "yes" is an answer to something.
            _ if is_yes() => opted_out.then_some(true),
            Some(Keyword::Start) => Some(true),
            Some(Keyword::Help) | None => None,
        }
    }
}
