//! The wires that texts travel on. Everything that is particular to a provider ends here: the rest
//! of Textaide sees an [`Inbound`], and sends through a [`Transport`].

mod format;
mod inbound;
mod media;
mod reaction;
pub mod telegram;
mod transport;
pub mod twilio;

pub use format::{
    AllowedLinks, LinkDigest, addresses_in, defang, links_in, literal, markdown_options, printable,
    render, segments, template_values, with_quotes_escaped,
};
pub use inbound::{Inbound, Keyword};
pub use media::{Download, MAX_MEDIA_BYTES, Media, MediaError};
pub use reaction::Reaction;
use telegram::Telegram;
pub use transport::{Failure, Outgoing, SendError, Sent, Transport};
use twilio::Twilio;

use crate::{config::Config, domain::Channel};

/// The providers that are configured.
pub struct Channels {
    pub twilio: Option<Twilio>,
    pub telegram: Option<Telegram>,
}

impl Channels {
    pub fn new(config: &Config, http: reqwest::Client) -> Self {
        let twilio = |settings| Twilio::new(settings, config.public_url.clone(), http.clone());
        Self {
            twilio: config.twilio.clone().map(twilio),
            telegram: config.telegram.clone().map(|settings| Telegram::new(settings, http)),
        }
    }

    /// `None` if the channel is not configured, and for local chat, which has no wire.
    pub fn transport(&self, channel: Channel) -> Option<&dyn Transport> {
        match channel {
            Channel::Sms | Channel::WhatsApp => Some(self.twilio.as_ref()?),
            Channel::Telegram => Some(self.telegram.as_ref()?),
            Channel::Local => None,
        }
    }
}
