//! A person's phone, which texts through signed webhooks as Twilio would send them.

use super::{
    Process, World,
    twilio::{Fields, sign},
    until,
};

pub struct Phone<'a> {
    world: &'a World,
    pub address: String,
    /// The process that it texts, if not the world's own service.
    via: Option<String>,
    hears_on_arrival: bool,
}

impl<'a> Phone<'a> {
    pub(super) fn new(world: &'a World, address: &str) -> Self {
        Self { world, address: address.into(), via: None, hears_on_arrival: false }
    }

    pub fn via(self, process: &Process) -> Self {
        self.via_url(&process.url)
    }

    pub fn via_url(self, url: &str) -> Self {
        Self { via: Some(url.into()), ..self }
    }

    /// Places a TwiML reply among the REST texts by when it came. By default it is placed by when
    /// it was asked for, so that a quick answer never stands before its acknowledgement.
    pub fn hearing_on_arrival(self) -> Self {
        Self { hears_on_arrival: true, ..self }
    }

    /// Sends a text, and returns the TwiML reply, which may be empty.
    pub async fn text(&self, body: &str) -> String {
        self.deliver(&self.world.twilio.receive(&self.address, body)).await
    }

    /// Sends a text whose work is going to be held up, and hangs up once that work has begun. The
    /// answer therefore comes by REST.
    pub async fn begin(&self, body: &str) {
        let fields = self.world.twilio.receive(&self.address, body);
        let sid = &fields.iter().find(|(name, _)| name == "MessageSid").unwrap().1;
        let begun = format!(
            "select count(*) from journal join messages using (run_id) where provider_id = '{sid}'"
        );
        tokio::select! {
            _ = self.deliver(&fields) => {}
            () = until("the work has begun", async || self.world.count(&begun).await > 0) => {}
        }
    }

    /// Sends a text whose work outlasts its webhook, and then goes ahead.
    pub async fn text_for_rest(&self, body: &str) {
        let gate = self.world.model.hold_work();
        self.begin(body).await;
        gate.reached_by(1).await;
        gate.open();
    }

    /// Sends a text, waits for all work to end, and returns the last thing that came back.
    pub async fn ask(&self, body: &str) -> String {
        let before = self.heard().len();
        self.text(body).await;
        self.world.settle().await;
        self.heard().split_off(before).pop().unwrap_or_else(|| panic!("no answer to {body:?}"))
    }

    /// Delivers a webhook that must be accepted, and returns the TwiML reply.
    pub async fn deliver(&self, fields: &Fields) -> String {
        self.try_deliver(fields).await.unwrap()
    }

    pub async fn try_deliver(&self, fields: &Fields) -> reqwest::Result<String> {
        let sent_before = self.world.twilio.sent_count();
        let response = self.request("/webhook/sms", fields).send().await?;
        let xml = response.error_for_status()?.text().await?;
        let twiml = roxmltree::Document::parse(&xml).unwrap();
        assert!(twiml.root_element().has_tag_name("Response"), "{xml}");
        let reply: String =
            twiml.descendants().filter(|node| node.is_text()).filter_map(|it| it.text()).collect();
        if !reply.is_empty() {
            self.world.twilio.log_reply(&self.address, &reply);
            let sent_since = self.hears_on_arrival.then(|| self.world.twilio.sent_count());
            let heard = (self.address.clone(), sent_since.unwrap_or(sent_before), reply.clone());
            self.world.replies.lock().unwrap().push(heard);
        }
        Ok(reply)
    }

    /// Posts a signed form to `path`.
    pub async fn post(&self, path: &str, fields: &Fields) -> reqwest::Response {
        self.request(path, fields).send().await.unwrap()
    }

    pub fn request(&self, path: &str, fields: &Fields) -> reqwest::RequestBuilder {
        let url =
            self.via.as_ref().map_or_else(|| self.world.url(path), |via| format!("{via}{path}"));
        let public = self.world.settings.get("PUBLIC_URL").filter(|public| !public.is_empty());
        let signed = public.map_or(url.clone(), |it| format!("{}{path}", it.trim_end_matches('/')));
        self.world.http.post(url).header("X-Twilio-Signature", sign(&signed, fields)).form(fields)
    }

    /// Every text that this phone has got, in TwiML or by REST, in order.
    pub fn heard(&self) -> Vec<String> {
        let replies = self.world.replies.lock().unwrap();
        let mut all: Vec<_> = (replies.iter().filter(|(to, ..)| *to == self.address))
            .map(|(_, position, body)| (*position, body.clone()))
            .chain(self.world.twilio.sent_to(&self.address))
            .collect();
        all.sort_by_key(|&(position, _)| position);
        all.into_iter().map(|(_, body)| body).collect()
    }

    /// Those of [`Self::heard`] that hold these words.
    pub fn heard_with(&self, words: &str) -> Vec<String> {
        self.heard().into_iter().filter(|text| text.contains(words)).collect()
    }
}
