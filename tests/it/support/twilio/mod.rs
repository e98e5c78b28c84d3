//! A stand-in for Twilio on loopback, which refuses what Twilio refuses.

mod account;
mod api;
mod media;

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, MutexGuard},
};

use account::{Account, Fault, Record};
use base64::{Engine, engine::general_purpose::STANDARD};
use chrono::{DateTime, Utc};
use hmac::{Hmac, KeyInit, Mac};
use tokio::sync::Semaphore;
use tokio_util::task::AbortOnDropHandle;

use super::serve;

pub const ACCOUNT_SID: &str = "AC00000000000000000000000000000001";
pub const AUTH_TOKEN: &str = "0123456789abcdef0123456789abcdef";
pub const NUMBER: &str = "+15550100000";
pub const SERVICE_SID: &str = "MG00000000000000000000000000000001";
/// The one approved template. It reads "Your assistant says: {{1}} Reply to continue."
pub const TEMPLATE_SID: &str = "HX00000000000000000000000000000001";

pub type Fields = Vec<(String, String)>;

/// A text that Twilio accepted over REST.
#[derive(Debug, Clone, PartialEq)]
pub struct SentText {
    pub sid: String,
    pub to: String,
    pub from: String,
    /// For a template, the filled-in text.
    pub body: String,
    pub template: bool,
    pub service: Option<String>,
    pub status_callback: Option<String>,
    /// Why it then went undelivered.
    pub error_code: Option<i32>,
}

pub struct FakeTwilio {
    url: String,
    account: Shared,
    _servers: [AbortOnDropHandle<()>; 2],
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<Account>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Account> {
        self.0.lock().unwrap()
    }
}

/// Keeps one send waiting, not yet accepted, until it is released or dropped.
pub struct Hold {
    arrived: Arc<Semaphore>,
    released: Arc<Semaphore>,
}

impl Hold {
    /// Waits until the send has reached Twilio.
    pub async fn arrived(&self) {
        let arrival =
            tokio::time::timeout(std::time::Duration::from_secs(60), self.arrived.acquire());
        drop(arrival.await.expect("no send arrived"));
    }

    pub fn release(self) {}
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.released.close();
    }
}

impl FakeTwilio {
    pub async fn start() -> Self {
        let account = Shared::default();
        let (url, api) = serve(api::routes().with_state(account.clone())).await;
        let (storage_url, storage) = serve(media::storage().with_state(account.clone())).await;
        account.lock().storage_url = storage_url;
        Self { url, account, _servers: [api, storage] }
    }

    pub fn url(&self) -> String {
        self.url.clone()
    }

    /// The settings that connect Textaide to this fake.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        vec![
            ("TWILIO_ACCOUNT_SID", ACCOUNT_SID.into()),
            ("TWILIO_AUTH_TOKEN", AUTH_TOKEN.into()),
            ("TWILIO_PHONE_NUMBER", NUMBER.into()),
            ("TWILIO_BASE_URL", self.url()),
        ]
    }

    /// Sets Twilio's clock, which dates its log and runs WhatsApp's window. It runs on from there.
    pub fn set_time(&self, now: DateTime<Utc>) {
        self.account.lock().clock_offset = now - Utc::now();
    }

    pub fn sent(&self) -> Vec<SentText> {
        self.account.lock().sent.clone()
    }

    pub fn sent_count(&self) -> usize {
        self.account.lock().sent.len()
    }

    /// The words of each text to `to`, with its place in [`Self::sent`].
    pub fn sent_to(&self, to: &str) -> Vec<(usize, String)> {
        let account = self.account.lock();
        let theirs = account.sent.iter().enumerate().filter(|(_, text)| text.to == to);
        theirs.map(|(position, text)| (position, text.body.clone())).collect()
    }

    /// Gives pages of the log their real size, for a test that fills it.
    pub fn use_full_pages(&self) {
        self.account.lock().has_full_pages = true;
    }

    /// How many sends were tried, refused ones included.
    pub fn attempts(&self) -> usize {
        self.account.lock().attempts
    }

    /// Refuses the next `count` sends with an HTTP status.
    pub fn fail_next(&self, count: usize, status: u16) {
        for _ in 0..count {
            self.refuse_next(status, 20000 + i32::from(status), "Twilio's own wording");
        }
    }

    pub fn refuse_next(&self, status: u16, code: i32, message: &str) {
        let fault = Fault::Refuse { status, code, message: message.into() };
        self.account.lock().faults.push_back(fault);
    }

    /// A trial account refuses every text of our own wording.
    pub fn set_trial(&self, is_trial: bool) {
        self.account.lock().is_trial = is_trial;
    }

    /// Drops the faults that are still to come.
    pub fn recover(&self) {
        self.account.lock().faults.clear();
    }

    pub fn hold_next(&self) -> Hold {
        let [arrived, released] = [(); 2].map(|()| Arc::new(Semaphore::new(0)));
        let fault = Fault::Hold { arrived: arrived.clone(), released: released.clone() };
        self.account.lock().faults.push_back(fault);
        Hold { arrived, released }
    }

    /// Accepts the next send, and breaks the connection in place of saying so.
    pub fn drop_next_reply(&self) {
        self.account.lock().faults.push_back(Fault::DropReply);
    }

    /// A phone texts our number: Twilio logs it, opens the WhatsApp window and acts on keywords.
    /// Returns the form that it would post to the webhook.
    pub fn receive(&self, from: &str, body: &str) -> Fields {
        self.receive_with_media(from, body, &[])
    }

    /// The same with attachments, each a content type and its bytes.
    pub fn receive_with_media(&self, from: &str, body: &str, media: &[(&str, &[u8])]) -> Fields {
        let mut account = self.account.lock();
        let Record { sid, to, .. } = account.receive(from, body, media).clone();
        let mut fields = vec![
            ("MessageSid".into(), sid.clone()),
            ("AccountSid".into(), ACCOUNT_SID.into()),
            ("From".into(), from.into()),
            ("To".into(), to),
            ("Body".into(), body.into()),
            ("NumMedia".into(), media.len().to_string()),
        ];
        for (n, (content_type, _)) in media.iter().enumerate() {
            let path = format!("/2010-04-01/Accounts/{ACCOUNT_SID}/Messages/{sid}/Media/ME{n}");
            fields.push((format!("MediaUrl{n}"), format!("{}{path}", self.url)));
            fields.push((format!("MediaContentType{n}"), (*content_type).into()));
        }
        fields
    }

    /// Logs a reply that Twilio took from TwiML, and returns its id.
    pub fn log_reply(&self, to: &str, body: &str) -> String {
        let from = account::own_address_for(to);
        self.account.lock().log("outbound-reply", &from, to, body).sid.clone()
    }

    /// Changes what the log says became of a text.
    pub fn set_status(&self, sid: &str, status: &'static str, error_code: Option<i32>) {
        let mut account = self.account.lock();
        let record = account.records.iter_mut().find(|record| record.sid == sid).unwrap();
        (record.status, record.error_code) = (status, error_code);
    }

    /// Answers the next `count` readings of the log with 503.
    pub fn fail_listings(&self, count: usize) {
        self.account.lock().listing_faults = count;
    }

    /// The texts for which the typing indicator was shown.
    pub fn typing(&self) -> Vec<String> {
        self.account.lock().typing.clone()
    }

    /// Answers 404 to the next `count` requests for media, as Twilio does while it is still storing.
    pub fn delay_media(&self, count: usize) {
        self.account.lock().media_delays = count;
    }

    /// For each request that reached the storage host, whether it carried credentials.
    pub fn storage_requests(&self) -> Vec<bool> {
        self.account.lock().storage_requests.clone()
    }

    /// Where the number sends its texts.
    pub fn sms_url(&self) -> Option<String> {
        self.account.lock().sms_url.clone()
    }
}

/// The `X-Twilio-Signature` that Twilio would send with these fields.
pub fn sign(url: &str, fields: &[(impl AsRef<str>, impl AsRef<str>)]) -> String {
    let sorted: BTreeSet<_> = fields.iter().map(|(k, v)| (k.as_ref(), v.as_ref())).collect();
    let signed = sorted.into_iter().fold(url.to_owned(), |text, (name, value)| text + name + value);
    let mac = Hmac::<sha1::Sha1>::new_from_slice(AUTH_TOKEN.as_bytes()).unwrap();
    STANDARD.encode(mac.chain_update(signed).finalize().into_bytes())
}
