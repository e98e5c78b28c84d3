//! The fake account's state, and Twilio's rules for accepting a text.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::Arc,
};

use chrono::{DateTime, TimeDelta, Utc};
use tokio::sync::Semaphore;

use super::{NUMBER, SERVICE_SID, SentText, TEMPLATE_SID};

#[derive(Default)]
pub struct Account {
    pub clock_offset: TimeDelta,
    pub is_trial: bool,
    pub has_full_pages: bool,
    pub records: Vec<Record>,
    pub sent: Vec<SentText>,
    pub attempts: usize,
    pub faults: VecDeque<Fault>,
    pub listing_faults: usize,
    pub typing: Vec<String>,
    pub sms_url: Option<String>,
    pub media_delays: usize,
    pub storage_url: String,
    pub storage_requests: Vec<bool>,
    opted_out: HashSet<String>,
    last_heard: HashMap<String, DateTime<Utc>>,
}

#[derive(Clone)]
pub struct Record {
    pub sid: String,
    pub direction: &'static str,
    pub from: String,
    pub to: String,
    pub body: String,
    pub created: DateTime<Utc>,
    pub status: &'static str,
    pub error_code: Option<i32>,
    pub media: Vec<(String, Vec<u8>)>,
}

pub enum Fault {
    Refuse { status: u16, code: i32, message: String },
    Hold { arrived: Arc<Semaphore>, released: Arc<Semaphore> },
    DropReply,
}

impl Account {
    fn now(&self) -> DateTime<Utc> {
        Utc::now() + self.clock_offset
    }

    pub fn log(
        &mut self,
        direction: &'static str,
        from: &str,
        to: &str,
        body: &str,
    ) -> &mut Record {
        self.records.push(Record {
            sid: format!("SM{}", uuid::Uuid::new_v4().simple()),
            direction,
            from: from.into(),
            to: to.into(),
            body: body.into(),
            created: self.now(),
            status: if direction == "inbound" { "received" } else { "queued" },
            error_code: None,
            media: Vec::new(),
        });
        self.records.last_mut().unwrap()
    }

    pub fn receive(&mut self, from: &str, body: &str, media: &[(&str, &[u8])]) -> &Record {
        self.last_heard.insert(from.into(), self.now());
        let word = body.trim().to_lowercase();
        let among = |words: &str| !is_whatsapp(from) && words.split(' ').any(|known| known == word);
        if among("stop stopall unsubscribe cancel end quit revoke optout") {
            self.opted_out.insert(from.into());
        } else if among("start unstop yes") {
            self.opted_out.remove(from);
        }
        let record = self.log("inbound", from, &own_address_for(from), body);
        record.media = media.iter().map(|(kind, bytes)| ((*kind).into(), bytes.to_vec())).collect();
        record
    }

    /// Accepts a text, or gives the code with which Twilio would refuse it.
    pub fn create(&mut self, form: &HashMap<String, String>) -> Result<Record, i32> {
        let to = form.get("To").ok_or(21604)?;
        let number = to.strip_prefix("whatsapp:").unwrap_or(to);
        require(number.starts_with('+') || (is_whatsapp(to) && number.contains('.')), 21211)?;
        let service = form.get("MessagingServiceSid").cloned();
        require(service.as_ref().is_none_or(|sid| sid == SERVICE_SID), 21701)?;
        let pooled = service.as_ref().map(|_| own_address_for(to));
        let from = form.get("From").cloned().or(pooled).ok_or(21603)?;
        require(is_whatsapp(&from) == is_whatsapp(to), 21910)?;
        require(from == own_address_for(to), 21606)?;
        require(!self.opted_out.contains(to), 21610)?;
        let template = form.contains_key("ContentSid");
        require(!self.is_trial, if is_whatsapp(to) { 21654 } else { 572006 })?;
        require(form.get("StatusCallback").is_none_or(|url| can_call_back(url)), 21609)?;
        let body =
            if template { fill_template(form)? } else { form.get("Body").ok_or(21602)?.clone() };
        require(!body.is_empty(), 21602)?;
        require(body.encode_utf16().count() <= 1600, 21617)?;

        // Twilio finds out only after accepting the text that the window has closed.
        let heard =
            self.last_heard.get(to).is_some_and(|at| self.now() - *at < TimeDelta::hours(24));
        // A carrier that takes ten segments, which is 670 units once a text has an emoji or Cyrillic.
        let is_wide = body.chars().any(|c| c >= '\u{400}' && c != '€');
        let error_code = match is_whatsapp(to) {
            true => (!template && !heard).then_some(63016),
            false => (is_wide && body.encode_utf16().count() > 670).then_some(30019),
        };
        let record = self.log("outbound-api", &from, to, &body);
        let accepted = record.clone();
        if error_code.is_some() {
            (record.status, record.error_code) = ("undelivered", error_code);
        }
        let (sid, to) = (accepted.sid.clone(), to.clone());
        let status_callback = form.get("StatusCallback").cloned();
        self.sent.push(SentText {
            sid,
            to,
            from,
            body,
            template,
            service,
            status_callback,
            error_code,
        });
        Ok(accepted)
    }
}

fn fill_template(form: &HashMap<String, String>) -> Result<String, i32> {
    require(form["ContentSid"] == TEMPLATE_SID && !form.contains_key("Body"), 21655)?;
    let variables = form.get("ContentVariables").and_then(|json| serde_json::from_str(json).ok());
    let variables: HashMap<String, String> = variables.ok_or(21656)?;
    let value = variables.get("1").ok_or(21656)?;
    let one_line = !value.contains(['\n', '\t']) && !value.contains("     ");
    require(one_line && (1..=255).contains(&value.chars().count()), 21656)?;
    Ok(format!("Your assistant says: {value} Reply to continue."))
}

fn can_call_back(url: &str) -> bool {
    let url = url::Url::parse(url).unwrap();
    let host = url.host_str().unwrap();
    !["localhost", "127.0.0.1", "[::1]"].contains(&host) && !host.contains('_')
}

fn require(condition: bool, code: i32) -> Result<(), i32> {
    if condition { Ok(()) } else { Err(code) }
}

fn is_whatsapp(address: &str) -> bool {
    address.starts_with("whatsapp:")
}

/// Our number, on the channel that `other` is on.
pub fn own_address_for(other: &str) -> String {
    if is_whatsapp(other) { format!("whatsapp:{NUMBER}") } else { NUMBER.into() }
}
