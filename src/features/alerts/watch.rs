//! What a watch is, and when it is next polled. An event alert is a watch on the calendar.

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use crate::{
    base::{Address, PersonId, Text, ThreadId, id},
    connectors::calendar::EventKey,
};

id!(WatchId, i64);

pub const MAIL_EVERY: TimeDelta = TimeDelta::minutes(2);
/// Leaves a minute for the reading, so that a change is seen within five.
pub const CALENDAR_EVERY: TimeDelta = TimeDelta::minutes(4);

pub struct Watch {
    pub id: WatchId,
    /// What the person's list calls it. It never changes, and is never given to another.
    pub number: i64,
    pub person: PersonId,
    /// With `address`, where its texts go.
    pub thread: ThreadId,
    pub address: Address,
    /// A search of mail, the words that an event must hold, or whose reply is awaited.
    pub query: String,
    /// The mark of `query`.
    pub untrusted: bool,
    /// When it began. Mail that arrived before is not news, so a mail watch moves it on as it
    /// catches up.
    pub since: DateTime<Utc>,
    pub rule: Json<Rule>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Rule {
    /// Each new mail that matches.
    Mail,
    /// Of those, the ones that matter.
    Important,
    Reply(Awaited),
    Event(EventRule),
}

impl Rule {
    /// For the column by which queries pick watches.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Mail => "mail",
            Self::Important => "important",
            Self::Reply(_) => "reply",
            Self::Event(_) => "event",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Awaited {
    pub by: DateTime<Utc>,
    /// Earlier mail is no reply.
    pub after: DateTime<Utc>,
    /// With none, any mail from the person named counts.
    pub sent: Option<SentMail>,
}

/// The mail that wants an answer. An outsider may have chosen its subject and its address.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SentMail {
    pub to: String,
    pub subject: String,
    pub message_id: Option<String>,
    pub thread_id: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EventRule {
    pub minutes_before: i32,
    pub only: Option<OneEvent>,
}

/// One occurrence, as it was last seen.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OneEvent {
    pub key: EventKey,
    /// Ready to be shown.
    pub title: Text,
    pub starts_at: DateTime<Utc>,
}

impl Watch {
    pub fn event_rule(&self) -> Option<&EventRule> {
        match &*self.rule {
            Rule::Event(rule) => Some(rule),
            _ => None,
        }
    }

    /// Whether it asks for nothing that `other` does not.
    pub fn repeats(&self, other: &Self) -> bool {
        let is_same_rule = match (&*self.rule, &*other.rule) {
            (Rule::Reply(one), Rule::Reply(other)) => {
                (one.by, &one.sent) == (other.by, &other.sent)
            }
            (Rule::Event(one), Rule::Event(other)) => {
                (one.minutes_before, one.key()) == (other.minutes_before, other.key())
            }
            (one, other) => one == other,
        };
        is_same_rule && self.query.eq_ignore_ascii_case(&other.query)
    }
}

impl EventRule {
    pub fn key(&self) -> Option<&EventKey> {
        self.only.as_ref().map(|only| &only.key)
    }
}

/// The person's first turn after `now`, when each person has one turn in `every`. Multiples of the
/// golden ratio spread any run of ids evenly, however many watches began at the same moment.
pub fn next_turn(person: PersonId, every: TimeDelta, now: DateTime<Utc>) -> DateTime<Utc> {
    const GOLDEN_MILLIONTHS: i64 = 618_034;
    const MILLION: i64 = 1_000_000;
    let period = every.num_milliseconds();
    let offset = person.0 % MILLION * GOLDEN_MILLIONTHS % MILLION * period / MILLION;
    let wait = period - (now.timestamp_millis() - offset).rem_euclid(period);
    DateTime::from_timestamp_millis(now.timestamp_millis() + wait).unwrap_or(now + every)
}
