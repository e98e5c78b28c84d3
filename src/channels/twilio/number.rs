//! The account and its number, as `setup` changes them and `doctor` checks them.

use serde::Deserialize;
use url::Url;

use super::client::Twilio;
use crate::{base::config::under, channels::error::SendError};

#[derive(Debug, Clone, Deserialize)]
pub struct Account {
    /// `active`, `suspended` or `closed`.
    pub status: String,
    /// `Trial` or `Full`.
    #[serde(rename = "type", default)]
    pub kind: String,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Number {
    pub sid: String,
    pub sms_url: Option<String>,
    sms_application_sid: Option<String>,
}

impl Number {
    /// Whether its webhook is ours, with or without retry settings.
    pub fn points_at(&self, public_url: &Url) -> bool {
        let url = self.sms_url.as_deref().and_then(|url| url.split('#').next());
        ["/webhook/sms", "/webhook/whatsapp"]
            .iter()
            .any(|path| url == Some(&under(public_url.as_str(), path)))
    }

    /// Whether its webhook has the retry settings that [`webhook_url`] adds.
    pub fn retries(&self) -> bool {
        self.sms_url.as_ref().is_some_and(|url| url.contains("rc="))
    }

    /// Whether a TwiML application takes its texts, in which case the webhook is ignored.
    pub fn has_application(&self) -> bool {
        self.sms_application_sid.as_ref().is_some_and(|sid| !sid.is_empty())
    }
}

/// The webhook to give Twilio. The fragment turns on retries after a time-out or a 5xx.
pub fn webhook_url(public_url: &Url) -> String {
    under(public_url.as_str(), "/webhook/sms#rc=3&rp=ct,rt,5xx")
}

impl Twilio {
    /// Succeeds only if the credentials are right.
    pub async fn account(&self) -> Result<Account, SendError> {
        self.call(self.http.get(self.account_url(".json"))).await
    }

    /// `None` if the account does not own this E.164 number.
    pub async fn find_number(&self, phone_number: &str) -> Result<Option<Number>, SendError> {
        #[derive(Deserialize)]
        struct List {
            incoming_phone_numbers: Vec<Number>,
        }

        let request = self.http.get(self.account_url("/IncomingPhoneNumbers.json"));
        let list: List = self.call(request.query(&[("PhoneNumber", phone_number)])).await?;
        Ok(list.incoming_phone_numbers.into_iter().next())
    }

    /// Sends the number's texts to Textaide at `public_url`, with retries on.
    pub async fn point_number(
        &self,
        number: &Number,
        public_url: &Url,
    ) -> Result<Number, SendError> {
        let webhook = webhook_url(public_url);
        let fields = [("SmsUrl", &*webhook), ("SmsMethod", "POST"), ("SmsFallbackUrl", &*webhook)];
        let url = self.account_url(&format!("/IncomingPhoneNumbers/{}.json", number.sid));
        self.call(self.http.post(url).form(&fields)).await
    }
}
