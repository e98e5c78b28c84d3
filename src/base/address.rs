//! Where a text comes from and goes to. An `Address` is always in its one canonical form.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    Sms,
    WhatsApp,
    Telegram,
    /// `textaide chat` and the console's simulator.
    Local,
}

impl Channel {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sms => "sms",
            Self::WhatsApp => "whatsapp",
            Self::Telegram => "telegram",
            Self::Local => "local",
        }
    }
}

/// Written as Twilio writes it: `+15551230000`, `whatsapp:+15551230000`, and likewise
/// `telegram:42` and `local:me`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Address {
    channel: Channel,
    id: String,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "not an address: write a phone number with its country code (+15551230000), \
     whatsapp:+15551230000, telegram:ID or local:NAME"
)]
pub struct BadAddress;

impl Address {
    pub fn new(channel: Channel, id: &str) -> Result<Self, BadAddress> {
        let id = id.trim();
        let id = match channel {
            Channel::Sms => phone_number(id),
            Channel::WhatsApp => phone_number(id).or_else(|| whatsapp_user(id)),
            Channel::Telegram => id.parse::<u64>().ok().map(|id| id.to_string()),
            Channel::Local => local_name(id),
        };
        id.map(|id| Self { channel, id }).ok_or(BadAddress)
    }

    /// Parses an address typed by someone whose own number is `home`. Only in North America may
    /// they leave out the country code: other national forms vary too much.
    pub fn typed(text: &str, home: Option<&str>) -> Result<Self, BadAddress> {
        let national = || {
            let (prefix, number) = text.split_at(text.find(':').map_or(0, |colon| colon + 1));
            let number = north_american(&bare(number))?;
            format!("{prefix}{number}").parse().ok()
        };
        let is_at_home = home.is_some_and(|home| home.starts_with("+1"));
        text.parse().or_else(|error| is_at_home.then(national).flatten().ok_or(error))
    }

    pub fn channel(&self) -> Channel {
        self.channel
    }

    /// The address without its channel.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The E.164 number, if this address has one.
    pub fn phone(&self) -> Option<&str> {
        self.id.starts_with('+').then_some(&self.id)
    }

    /// The same phone on the other of SMS and WhatsApp.
    pub fn twin(&self) -> Option<Self> {
        let channel = match self.channel {
            Channel::Sms => Channel::WhatsApp,
            Channel::WhatsApp => Channel::Sms,
            Channel::Telegram | Channel::Local => return None,
        };
        Self::new(channel, self.phone()?).ok()
    }

    pub fn is_same_or_twin(&self, other: &Self) -> bool {
        self == other || self.twin().as_ref() == Some(other)
    }
}

/// Strips spaces and punctuation from a typed number.
fn bare(typed: &str) -> String {
    let is_decoration = |c: char| {
        c.is_whitespace()
            || "().-/".contains(c)
            // Dashes, and the direction marks that come along when a contact is copied.
            || matches!(c, '\u{200e}'..='\u{2015}' | '\u{202a}'..='\u{202e}')
    };
    typed.nfkc().collect::<String>().replace("(0)", "").replace(is_decoration, "")
}

/// `5551230000`, `15551230000` or, for abroad, `011447700900123`.
fn north_american(bare: &str) -> Option<String> {
    let national = bare.strip_prefix('1').unwrap_or(bare);
    match bare.strip_prefix("011") {
        Some(abroad) => Some(format!("+{abroad}")),
        None => (national.len() == 10 && !national.starts_with(['0', '1']))
            .then(|| format!("+1{national}")),
    }
}

/// Accepts a number as people type it, provided that it has its country code.
fn phone_number(typed: &str) -> Option<String> {
    let bare = bare(typed);
    let digits = bare.strip_prefix('+').or_else(|| bare.strip_prefix("00"))?;
    let valid = (7..=15).contains(&digits.len())
        && !digits.starts_with('0')
        && digits.bytes().all(|b| b.is_ascii_digit());
    valid.then(|| format!("+{digits}"))
}

/// The id of someone who hides their number behind a username, such as `US.1349…`.
fn whatsapp_user(id: &str) -> Option<String> {
    let (country, rest) = id.split_once('.')?;
    let valid = country.len() == 2
        && country.bytes().all(|b| b.is_ascii_uppercase())
        && (1..=132).contains(&rest.len())
        && rest.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'.');
    valid.then(|| id.to_owned())
}

fn local_name(name: &str) -> Option<String> {
    let valid = (1..=64).contains(&name.len())
        && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    valid.then(|| name.to_lowercase())
}

impl FromStr for Address {
    type Err = BadAddress;

    fn from_str(text: &str) -> Result<Self, BadAddress> {
        let Some((prefix, id)) = text.split_once(':') else {
            return Self::new(Channel::Sms, text);
        };
        // How a number is written in a link or a contact card.
        if prefix.trim().eq_ignore_ascii_case("tel") {
            return Self::new(Channel::Sms, id);
        }
        [Channel::Sms, Channel::WhatsApp, Channel::Telegram, Channel::Local]
            .into_iter()
            .find(|channel| channel.name().eq_ignore_ascii_case(prefix.trim()))
            .map_or(Err(BadAddress), |channel| Self::new(channel, id))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.channel {
            Channel::Sms => f.write_str(&self.id),
            channel => write!(f, "{}:{}", channel.name(), self.id),
        }
    }
}

impl TryFrom<String> for Address {
    type Error = BadAddress;

    fn try_from(text: String) -> Result<Self, BadAddress> {
        text.parse()
    }
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        address.to_string()
    }
}
