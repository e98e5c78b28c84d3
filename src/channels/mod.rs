//! The wires that texts travel on. Everything that is particular to a provider ends here: the rest
//! of Textaide sees an [`Inbound`], and sends through a [`Transport`].

mod format;
mod inbound;
mod media;
mod reaction;
pub(crate) mod telegram;
mod transport;
pub mod twilio;

use self::{telegram::Telegram, twilio::Twilio};
use crate::base::{Channel, config::Config};

pub(crate) use format::{
    defang::addresses_in,
    markdown::{markdown_options, with_quotes_escaped},
    printable,
};
pub use format::{
    defang::{AllowedLinks, LinkDigest, defang, links_in},
    gsm::segments,
    markdown::literal,
    render, template_values,
};
pub(crate) use inbound::{Inbound, Keyword};
pub(crate) use media::{Download, Media, MediaError};
pub(crate) use reaction::Reaction;
pub(crate) use transport::SendError;
pub use transport::{Failure, Outgoing, Transport};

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
