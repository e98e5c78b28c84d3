//! Where a text comes from and goes to. An `Address` is always in its one canonical form.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::phone;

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
            Channel::Sms => phone::read(id, None),
            Channel::WhatsApp => phone::read(id, None).or_else(|| whatsapp_user(id)),
            Channel::Telegram => id.parse::<u64>().ok().map(|id| id.to_string()),
            Channel::Local => local_name(id),
        };
        id.map(|id| Self { channel, id }).ok_or(BadAddress)
    }

    /// An address as someone types it whose own number is `home`. They may leave out the country
    /// code of their own country.
    pub fn typed(text: &str, home: Option<&str>) -> Result<Self, BadAddress> {
        let (channel, id) = split_channel(text)?;
        let is_phone = matches!(channel, Channel::Sms | Channel::WhatsApp);
        let number = is_phone.then(|| phone::read(id.trim(), home)).flatten();
        Self::new(channel, number.as_deref().unwrap_or(id))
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

/// The channel that `text` names, and the rest of it.
fn split_channel(text: &str) -> Result<(Channel, &str), BadAddress> {
    let Some((prefix, id)) = text.split_once(':') else { return Ok((Channel::Sms, text)) };
    // How a number is written in a link or a contact card.
    if prefix.trim().eq_ignore_ascii_case("tel") {
        return Ok((Channel::Sms, id));
    }
    [Channel::Sms, Channel::WhatsApp, Channel::Telegram, Channel::Local]
        .into_iter()
        .find(|channel| channel.name().eq_ignore_ascii_case(prefix.trim()))
        .map(|channel| (channel, id))
        .ok_or(BadAddress)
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
        let (channel, id) = split_channel(text)?;
        Self::new(channel, id)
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
