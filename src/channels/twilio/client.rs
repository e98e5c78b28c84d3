//! Calls to Twilio's REST API. Whether to repeat a send that failed is the outbox's decision.

use std::{sync::OnceLock, time::Duration};

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use reqwest::{Client, RequestBuilder, header::RETRY_AFTER};
use secrecy::ExposeSecret;
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use serde_json::json;
use url::Url;

use super::{errors, status::status_url};
use crate::{
    base::{
        Address, Channel, PartId,
        config::{TwilioSettings, under},
    },
    channels::{
        error::{Failure, SendError},
        log::MessageLog,
        media::{Download, Media, MediaError},
        transport::{Obstacle, Outgoing, Sent, Transport},
    },
};

/// Shared by every account, and good for WhatsApp only.
pub const SANDBOX_NUMBER: &str = "+14155238886";
const TIMEOUT: Duration = Duration::from_secs(15);

pub struct Twilio {
    pub(super) settings: TwilioSettings,
    public_url: Option<Url>,
    pub(super) http: Client,
    /// Follows no redirects. Made on first use, since most processes never fetch an attachment.
    pub(super) media_http: OnceLock<reqwest::Result<Client>>,
}

impl Twilio {
    pub fn new(settings: TwilioSettings, public_url: Option<Url>, http: Client) -> Self {
        Self { settings, public_url, http, media_http: OnceLock::new() }
    }

    /// The configured number as an address on `channel`.
    pub fn own_address(&self, channel: Channel) -> Option<Address> {
        Address::new(channel, self.settings.phone_number.as_deref()?).ok()
    }

    /// Where Twilio is to report on a part, if it can reach us.
    pub fn callback(&self, part: PartId) -> Option<String> {
        status_url(self.public_url.as_ref()?, part)
    }

    /// Whom `part` is from. `None` leaves the choice to the Messaging Service.
    fn sender(&self, part: &Outgoing) -> Option<Address> {
        let channel = part.to.channel();
        let texted = part.from.clone().filter(|from| from.channel() == channel);
        match self.settings.messaging_service_sid {
            Some(_) => texted,
            None => texted.or_else(|| self.own_address(channel)),
        }
    }

    fn message_fields(&self, part: &Outgoing) -> Result<Vec<(&'static str, String)>, SendError> {
        let unset = |advice| SendError::new(Failure::OtherChannel, advice);
        let (from, service) = (self.sender(part), self.settings.messaging_service_sid.clone());
        if from.is_none() && service.is_none() {
            return Err(unset("There is no number to send from. Set TWILIO_PHONE_NUMBER."));
        }
        let mut fields = vec![("To", part.to.to_string())];
        // Twilio refuses a WhatsApp sender that is not in the service's pool.
        let service = service.filter(|_| from.is_none() || part.to.channel() == Channel::Sms);
        fields.extend(from.map(|from| ("From", from.to_string())));
        fields.extend(service.map(|sid| ("MessagingServiceSid", sid)));
        if part.template {
            let template = self.settings.whatsapp_template_sid.clone();
            let advice = "There is no WhatsApp template. Set TWILIO_WHATSAPP_TEMPLATE_SID.";
            fields.push(("ContentSid", template.ok_or_else(|| unset(advice))?));
            fields.push(("ContentVariables", json!({ "1": part.body }).to_string()));
        } else {
            fields.push(("Body", part.body.clone()));
        }
        fields.extend(self.callback(part.id).map(|url| ("StatusCallback", url)));
        Ok(fields)
    }

    /// `path` on one of Twilio's hosts, all of which `TWILIO_BASE_URL` replaces.
    pub(super) fn url(&self, host: &str, path: &str) -> String {
        match &self.settings.base_url {
            Some(base) => under(base.as_str(), path),
            None => format!("https://{host}.twilio.com{path}"),
        }
    }

    pub(super) fn account_url(&self, rest: &str) -> String {
        self.url("api", &format!("/2010-04-01/Accounts/{}{rest}", self.settings.account_sid))
    }

    pub(super) fn authorized(&self, request: RequestBuilder) -> RequestBuilder {
        request
            .basic_auth(&self.settings.account_sid, Some(self.settings.auth_token.expose_secret()))
    }

    pub(super) async fn call<T: DeserializeOwned>(
        &self,
        request: RequestBuilder,
    ) -> Result<T, SendError> {
        #[derive(Default, Deserialize)]
        struct Problem {
            code: Option<i32>,
            /// Twilio's newer APIs call it `detail`.
            #[serde(alias = "detail")]
            message: Option<String>,
        }

        let unanswered = |error| SendError::unanswered("Twilio", &error);
        let response =
            self.authorized(request).timeout(TIMEOUT).send().await.map_err(unanswered)?;
        let status = response.status();
        if status.is_success() {
            return response.json().await.map_err(unanswered);
        }
        let after = response.headers().get(RETRY_AFTER).and_then(|s| s.to_str().ok()?.parse().ok());
        let Problem { code, message } = response.json().await.unwrap_or_default();
        let error = errors::refused(status, code, after.map(Duration::from_secs));
        Err(error.quoting(&message.unwrap_or_default(), self.settings.auth_token.expose_secret()))
    }
}

#[async_trait]
impl Transport for Twilio {
    async fn send(&self, part: &Outgoing) -> Result<Sent, SendError> {
        #[derive(Deserialize)]
        struct Created {
            sid: String,
        }

        let request = || self.http.post(self.account_url("/Messages.json"));
        let mut fields = self.message_fields(part)?;
        let created: Created = match self.call(request().form(&fields)).await {
            // The log tells us what became of a text that has no callback.
            Err(error) if error.code == Some(errors::BAD_CALLBACK) => {
                fields.retain(|(name, _)| *name != "StatusCallback");
                self.call(request().form(&fields)).await?
            }
            created => created?,
        };
        Ok(Sent { provider_id: created.sid })
    }

    async fn find_sent(
        &self,
        part: &Outgoing,
        since: DateTime<Utc>,
    ) -> Result<Vec<Sent>, SendError> {
        let log = self.sent_to(&part.to, since).await?;
        let alike = log.into_iter().filter(|sent| sent.carries(&part.body, part.template));
        Ok(alike.map(|sent| Sent { provider_id: sent.report.provider_id }).collect())
    }

    async fn show_typing(&self, to: &Address, provider_id: &str) -> Result<(), SendError> {
        if to.channel() == Channel::WhatsApp {
            let request = self.http.post(self.url("messaging", "/v3/Indicators/Typing.json"));
            let indicator = json!({ "channel": "WHATSAPP", "messageId": provider_id });
            self.call::<IgnoredAny>(request.json(&indicator)).await?;
        }
        Ok(())
    }

    async fn download(&self, media: &Media) -> Result<Download, MediaError> {
        self.fetch(media).await
    }

    fn refusal(&self, obstacle: Obstacle) -> SendError {
        errors::undelivered(Some(match obstacle {
            Obstacle::OptedOut => errors::OPTED_OUT,
            Obstacle::WindowClosed => errors::OUTSIDE_WINDOW,
        }))
    }

    fn has_template(&self) -> bool {
        self.settings.whatsapp_template_sid.is_some()
    }

    fn can_write_first(&self, channel: Channel) -> bool {
        let number = self.settings.phone_number.as_deref();
        let has_sender = self.settings.messaging_service_sid.is_some()
            || number.is_some_and(|it| it != SANDBOX_NUMBER);
        channel == Channel::Sms && has_sender
    }
}
