//! Events as the rest of Textaide sees them, whichever service keeps them.

use serde::{Deserialize, Serialize};

use super::{rule::Rule, span::Span};
use crate::base::without_invisible;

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
    /// The person's own, rather than one that was shared with them or subscribed to.
    pub owned: bool,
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
    /// Mail addresses, without the person's own.
    pub guests: Vec<String>,
    /// Whether it takes up the person's time.
    pub busy: bool,
    /// Whether the person made it. The text of any other event is untrusted.
    pub own: bool,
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
    pub location: Option<String>,
    pub notes: Option<String>,
    pub add_guests: Vec<String>,
    pub remove_guests: Vec<String>,
    /// Sets the mark that [`NewEvent::untrusted`] describes. No edit clears it.
    pub untrusted: bool,
}

impl From<&NewEvent> for Edit {
    /// The edit that turns a blank event into this one.
    fn from(new: &NewEvent) -> Self {
        Self {
            title: Some(new.title.clone()),
            span: Some(new.span),
            rule: new.rule.clone(),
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
}

impl Revision {
    pub fn reversed(self) -> Self {
        Self { before: self.after, after: self.before, ..self }
    }
}
