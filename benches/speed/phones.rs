//! People who text through signed webhooks, and check that they get the right answer.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base64::{Engine, engine::general_purpose::STANDARD};
use futures::{StreamExt, TryStreamExt, stream};
use hmac::{Hmac, KeyInit, Mac};
use sha1::Sha1;
use tokio::time::timeout;

use crate::{
    fakes::{GREETING, TALK, TASK},
    rig::{Rig, Service},
};

pub const ACCOUNT: &str = "AC0123456789abcdef0123456789abcdef";
pub const AUTH_TOKEN: &str = "0123456789abcdef0123456789abcdef";
pub const OUR_NUMBER: &str = "+15005550006";
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy)]
pub struct Phones<'a> {
    pub rig: &'a Rig,
    pub service: &'a Service,
}

pub fn number(person: usize) -> String {
    format!("+1212{}", 2_000_000 + person)
}

impl Phones<'_> {
    /// Returns the TwiML.
    pub async fn text(self, person: usize, body: &str) -> Result<String> {
        let url = format!("{}/webhook/sms", self.service.url);
        let (from, id) = (number(person), format!("SM{:032x}", rand::random::<u128>()));
        // In the order in which they are signed.
        let fields = [
            ("AccountSid", ACCOUNT),
            ("Body", body),
            ("From", &from),
            ("MessageSid", &id),
            ("NumMedia", "0"),
            ("To", OUR_NUMBER),
        ];
        let keyed = Hmac::<Sha1>::new_from_slice(AUTH_TOKEN.as_bytes())?.chain_update(&url);
        let signed = fields.iter().fold(keyed, |mac, it| mac.chain_update(it.0).chain_update(it.1));
        let signature = STANDARD.encode(signed.finalize().into_bytes());
        let request = self.rig.http.post(url).header("X-Twilio-Signature", signature).form(&fields);
        Ok(request.send().await?.error_for_status()?.text().await?)
    }

    /// A text that is answered in the TwiML, after one model call.
    pub async fn talk(self, person: usize) -> Result<()> {
        let twiml = self.text(person, TALK).await?;
        ensure!(twiml.contains(GREETING), "not a direct answer: {twiml}");
        Ok(())
    }

    /// A full run, until its receipt reaches Twilio in the TwiML or by REST.
    pub async fn ask_for_work(self, person: usize) -> Result<()> {
        let by_rest = self.rig.fakes.expect(&number(person));
        let mut answer = self.text(person, TASK).await?;
        if !answer.contains("water plant") {
            answer = timeout(PATIENCE, by_rest).await.context("a run got no answer")??;
        }
        ensure!(answer.contains("water plant"), "not a receipt: {answer}");
        Ok(())
    }

    /// Has each of so many people send their first text.
    pub async fn enrol(self, people: usize) -> Result<()> {
        let first_texts = stream::iter(0..people).map(|person| self.text(person, TALK));
        first_texts.buffer_unordered(16).try_for_each(async |_| Ok(())).await
    }
}
