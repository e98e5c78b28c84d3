//! The forms that Twilio posts. A form is either decoded exactly or refused, because the signature
//! covers the decoded values.

use super::status;
use crate::{
    base::{Address, Channel},
    channels::{
        format::printable,
        inbound::{Inbound, Keyword},
        log::Report,
        media::Media,
    },
};

const MAX_MEDIA: usize = 10;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Form {
    pub(super) fields: Vec<(String, String)>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadForm {
    #[error("the body is not a URL-encoded form in UTF-8")]
    Encoding,
    #[error("the form has no {0}")]
    Missing(&'static str),
    #[error("the form's {0} is not valid")]
    Invalid(&'static str),
    /// A short code or a brand name. Twilio forwards such texts, but no person sent them.
    #[error("the form's From is not a phone number")]
    NotAPerson,
}

impl Form {
    pub fn parse(body: &[u8]) -> Result<Self, BadForm> {
        let body = str::from_utf8(body).map_err(|_| BadForm::Encoding)?;
        let field = |pair: &str| {
            let (name, value) = pair.split_once('=')?;
            Some((decode(name)?, decode(value)?))
        };
        let fields = body.split('&').filter(|pair| !pair.is_empty()).map(field);
        fields.collect::<Option<_>>().map(|fields| Self { fields }).ok_or(BadForm::Encoding)
    }

    /// A field's value. An empty one counts as absent.
    pub fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.fields.iter().find(|(field, _)| field == name)?;
        (!value.is_empty()).then_some(value)
    }

    /// Reads the form as an incoming text.
    pub fn inbound(&self) -> Result<Inbound, BadForm> {
        let sid = self.sid()?;
        let user = self.get("ExternalUserId").and_then(|id| {
            Address::new(Channel::WhatsApp, id.strip_prefix("whatsapp:").unwrap_or(id)).ok()
        });
        let from = match self.get("From") {
            Some(from) => address(from).or(user.clone()).ok_or(BadForm::NotAPerson)?,
            None => user.clone().ok_or(BadForm::Missing("From"))?,
        };
        let body = self.get("Body").or(self.get("ButtonText")).unwrap_or_default();
        let mut inbound = Inbound {
            to: self.get("To").and_then(address),
            media: self.media()?,
            quotes: self.get("OriginalRepliedMessageSid").map(printable),
            forwarded: ["Forwarded", "FrequentlyForwarded"]
                .iter()
                .any(|name| self.get(name) == Some("true")),
            alias: user.filter(|user| *user != from),
            keyword: self.opt_out_type().or_else(|| keyword(&from, body)),
            ..Inbound::text(sid, from, body)
        };
        let degrees = |name| self.get(name)?.parse::<f64>().ok().filter(|n| n.abs() <= 180.0);
        if let (Some(latitude), Some(longitude)) = (degrees("Latitude"), degrees("Longitude")) {
            inbound.add_location(latitude, longitude, &[self.get("Label"), self.get("Address")]);
        }
        Ok(inbound)
    }

    /// Reads the form as a status callback.
    pub fn report(&self) -> Result<Report, BadForm> {
        let status = self.get("MessageStatus").or(self.get("SmsStatus"));
        let status = status.ok_or(BadForm::Missing("MessageStatus"))?;
        let code = self.get("ErrorCode").and_then(|code| code.parse().ok());
        Ok(Report { provider_id: self.sid()?.to_owned(), progress: status::progress(status, code) })
    }

    fn sid(&self) -> Result<&str, BadForm> {
        let sid = self.get("MessageSid").ok_or(BadForm::Missing("MessageSid"))?;
        let valid = sid.len() <= 128 && sid.bytes().all(|b| b.is_ascii_graphic());
        if valid { Ok(sid) } else { Err(BadForm::Invalid("MessageSid")) }
    }

    fn media(&self) -> Result<Vec<Media>, BadForm> {
        let count = self.get("NumMedia").map_or(Ok(0), str::parse::<usize>);
        let count = count.map_err(|_| BadForm::Invalid("NumMedia"))?;
        let media = |n| {
            let location = printable(self.get(&format!("MediaUrl{n}"))?);
            let content_type = self.get(&format!("MediaContentType{n}")).unwrap_or_default();
            Some(Media { location, content_type: printable(content_type).to_lowercase() })
        };
        Ok((0..count.min(MAX_MEDIA)).filter_map(media).collect())
    }

    /// Sent with Advanced Opt-Out, under which an operator can define further keywords.
    fn opt_out_type(&self) -> Option<Keyword> {
        match self.get("OptOutType")? {
            "STOP" => Some(Keyword::Stop),
            "START" => Some(Keyword::Start),
            "HELP" => Some(Keyword::Help),
            _ => None,
        }
    }
}

/// Only Twilio's own channels: a form must not speak for a Telegram or local address.
pub(super) fn address(text: &str) -> Option<Address> {
    let address: Address = text.parse().ok()?;
    matches!(address.channel(), Channel::Sms | Channel::WhatsApp).then_some(address)
}

/// The usual decoders pass over bad escapes and replace bad UTF-8, where this one refuses.
fn decode(encoded: &str) -> Option<String> {
    let mut decoded = Vec::with_capacity(encoded.len());
    let mut bytes = encoded.bytes();
    while let Some(byte) = bytes.next() {
        decoded.push(match byte {
            b'+' => b' ',
            b'%' => *hex::decode([bytes.next()?, bytes.next()?]).ok()?.first()?,
            _ => byte,
        });
    }
    String::from_utf8(decoded).ok()
}

/// The subscription keyword that an SMS consists of, if any.
///
/// YES also lifts a block, but only for someone who is blocked, so see `Inbound::consent` for that.
pub(super) fn keyword(from: &Address, body: &str) -> Option<Keyword> {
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
