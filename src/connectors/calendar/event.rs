//! Events as the rest of Textaide sees them, whichever service keeps them.

use chrono::{DateTime, NaiveDateTime};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{rule::Rule, span::Span};
use crate::{base::without_invisible, connectors::error::AccountError};

/// Every occurrence in a listing holds its own copy of these.
const MAX_FIELD_BYTES: usize = 4_000;
const MAX_GUEST_LIST_BYTES: usize = 4_000;
const MAX_GUESTS: usize = 100;
/// No mail address is longer.
const MAX_GUEST_BYTES: usize = 254;

/// One of an account's calendars.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CalendarInfo {
    pub id: String,
    /// Written by an outsider unless the calendar is `owned`.
    pub name: String,
    pub writable: bool,
    /// The person's alone: not subscribed to, and not shared with them or by them.
    pub owned: bool,
    /// Someone else's, which the person views or edits. One that they share with others is not.
    pub borrowed: bool,
}

/// Where an occurrence is kept.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EventKey {
    pub calendar: String,
    /// The event, or the whole series.
    pub item: String,
    /// Which one of a series. It stays the same when the occurrence is moved.
    pub occurrence: Option<String>,
}

/// A single event, or one occurrence of a series.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    pub key: EventKey,
    pub title: String,
    pub span: Span,
    pub location: String,
    pub notes: String,
    /// The address of its video call, where the service keeps that apart from the notes.
    #[serde(default)]
    pub video_link: Option<String>,
    /// Mail addresses, without the person's own.
    pub guests: Vec<String>,
    /// Whether it takes up the person's time.
    pub busy: bool,
    /// Whether the person made it. The text of any other event is untrusted.
    pub own: bool,
    /// Whether the service shows that the person made it or agreed to come, whoever wrote its text.
    #[serde(default)]
    pub chosen: bool,
}

impl Event {
    pub fn repeats(&self) -> bool {
        self.key.occurrence.is_some()
    }
}

/// As much of a field as a listing carries. The event itself keeps all of it.
pub fn clipped(text: &str) -> String {
    opening(text, MAX_FIELD_BYTES)
}

/// As much of a guest list as a listing carries.
pub fn clipped_guests(guests: impl Iterator<Item = String>) -> Vec<String> {
    let mut bytes = 0;
    let guests = guests.take(MAX_GUESTS).map(|guest| opening(&guest, MAX_GUEST_BYTES));
    let fitting = guests.take_while(|guest| {
        bytes += guest.len();
        bytes <= MAX_GUEST_LIST_BYTES
    });
    fitting.collect()
}

fn opening(text: &str, bytes: usize) -> String {
    let text = text.trim();
    without_invisible(&text[..text.floor_char_boundary(bytes)])
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NewEvent {
    pub title: String,
    /// The first occurrence, if it repeats.
    pub span: Span,
    pub rule: Option<Rule>,
    pub location: String,
    pub notes: String,
    pub guests: Vec<String>,
    /// Its text came from outsiders. The mark is stored in the event, which is then not `own`.
    pub untrusted: bool,
}

/// What to change. Whatever is not named stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Edit {
    pub title: Option<String>,
    /// The new time of the listed occurrence. A series moves along with it.
    pub span: Option<Span>,
    /// Starts the series afresh at `span`, repeating by this rule.
    pub rule: Option<Rule>,
    /// With a new `rule`, the occurrences that start before this stay as they are. The series then
    /// ends here, and a new one takes the edit. The zone is the person's.
    pub keep_before: Option<DateTime<Tz>>,
    pub location: Option<String>,
    pub notes: Option<String>,
    pub add_guests: Vec<String>,
    pub remove_guests: Vec<String>,
    /// Sets the mark that [`NewEvent::untrusted`] describes. No edit clears it.
    pub untrusted: bool,
}

impl Edit {
    /// Where a series that starts with `first` has to end, on its own clock. `None` if it has no
    /// past to keep.
    pub(crate) fn end_of(&self, first: &Span) -> Option<NaiveDateTime> {
        let now = self.keep_before.filter(|_| self.rule.is_some())?;
        let end = now.with_timezone(&first.zone().unwrap_or(now.timezone())).naive_local();
        (first.local_start() < end).then_some(end)
    }

    /// The id of the series that takes over from `item`. Planning again gives the same one.
    pub(crate) fn successor_of(&self, item: &str) -> String {
        let now = self.keep_before.map_or(0, |now| now.timestamp_micros());
        let rule = self.rule.as_ref().map(Rule::to_string).unwrap_or_default();
        let start = self.span.map_or(0, |span| span.local_start().and_utc().timestamp());
        hex::encode(&Sha256::digest(format!("{item} {now} {rule} {start}"))[..16])
    }
}

impl From<&NewEvent> for Edit {
    /// The edit that turns a blank event into this one.
    fn from(new: &NewEvent) -> Self {
        Self {
            title: Some(new.title.clone()),
            span: Some(new.span),
            rule: new.rule.clone(),
            keep_before: None,
            location: Some(new.location.clone()),
            notes: Some(new.notes.clone()),
            add_guests: new.guests.clone(),
            remove_guests: Vec::new(),
            untrusted: new.untrusted,
        }
    }
}

/// How much of a series a change touches. For a single event the two are the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Occurrence,
    Series,
}

/// A change as two snapshots, in the service's own format. It can be stored, applied again after
/// a crash without happening twice, and reversed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision {
    pub calendar: String,
    pub item: String,
    /// `None` for a creation.
    pub before: Option<String>,
    /// `None` for a deletion.
    pub after: Option<String>,
    /// Whether the service may tell guests or an organizer of it.
    pub reaches_others: bool,
    /// A change to a second event, which stands or falls with this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub then: Option<Box<Revision>>,
}

impl Revision {
    pub fn reversed(mut self) -> Self {
        let second = self.then.take();
        let first = Self { before: self.after, after: self.before, ..self };
        match second {
            Some(second) => second.reversed().followed_by(first),
            None => first,
        }
    }

    pub(crate) fn followed_by(self, second: Self) -> Self {
        let reaches_others = self.reaches_others || second.reaches_others;
        Self { reaches_others, then: Some(Box::new(second)), ..self }
    }
}

pub fn unreadable() -> AccountError {
    AccountError::refused(phrase!(calendar_foreign_form))
}

/// A new series in the place of an invitation would invite its guests in the person's name.
pub fn not_the_organizer() -> AccountError {
    AccountError::refused(phrase!(calendar_not_organiser))
}
