//! Messages that a feature sends at a set time, with no text to prompt them.

use chrono::{DateTime, Utc};
use chrono_tz::Tz;

use crate::base::{MessageKind, Person, Words};

/// What the engine needs to know of one kind of them.
pub struct TimedMessage {
    pub kind: MessageKind,
    /// What prompts show in place of its speaker.
    pub speaker: &'static str,
    /// What stands before its words. It is given the due time if the message is late.
    pub heading: fn(Option<DateTime<Utc>>, Tz) -> Words,
    /// The labels to offer under it, on channels that have buttons.
    pub buttons: fn(&Person) -> Vec<String>,
}

impl TimedMessage {
    pub fn of(all: &[Self], kind: MessageKind) -> Option<&Self> {
        all.iter().find(|it| it.kind == kind)
    }
}
