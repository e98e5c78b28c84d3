//! How a reminder is put in words, the same in receipts, lists and pages.

use chrono::{DateTime, TimeDelta, Utc};
use chrono_tz::Tz;

use super::store::{Reminder, ReminderState};
use crate::{
    base::{Text, Words},
    engine::tool::quote,
    when,
};

/// Further off than this, a date without its year could be taken for one that is near.
const FAR_OFF: TimeDelta = TimeDelta::days(180);

/// When it is next due, and whatever else decides when it goes out.
pub fn timing(reminder: &Reminder, zone: Tz) -> Words {
    let (at, schedule) = (reminder.next_at, &reminder.schedule);
    let next = match !schedule.repeats() && at - reminder.said_at > FAR_OFF {
        true => when::show_with_year(at, zone),
        false => when::show(at, zone),
    };
    let there = |named: Tz| {
        let time = when::show_time(when::wall_clock(at, named).time());
        time + " " + when::zone_name(named)
    };
    let notes = [
        match schedule.repeats() {
            true => Some(schedule.in_words(zone)),
            false => schedule.named_zone().filter(|named| *named != zone).map(there),
        },
        reminder.nags.map(|_| phrase!(reminder_note_nags)),
        (reminder.state == ReminderState::Paused).then(|| phrase!(reminder_note_paused)),
        (reminder.state == ReminderState::Held).then(|| phrase!(reminder_note_held)),
    ];
    let notes = Words::join(notes.into_iter().flatten(), "; ");
    if notes.is_empty() { next } else { next + " (" + notes + ")" }
}

/// An entry of a list: `marker`, the reminder's time, and its text word for word.
pub fn line(marker: impl Into<Words>, reminder: &Reminder, zone: Tz) -> Text {
    timed(|time| Words::join([marker.into(), time], " "), reminder, zone)
}

/// What `lead` says of the reminder's time, then its text word for word.
pub fn timed(lead: impl FnOnce(Words) -> Words, reminder: &Reminder, zone: Tz) -> Text {
    naming(lead(timing(reminder, zone)), reminder)
}

/// `lead`, then the reminder's text word for word.
pub fn naming(lead: Words, reminder: &Reminder) -> Text {
    Text::marked(lead + ": " + quote(&reminder.text), reminder.untrusted)
}

/// The receipt for setting it.
pub fn as_new(reminder: &Reminder, zone: Tz) -> Text {
    timed(|time| phrase!(reminder_set, is_task = reminder.is_task(), time), reminder, zone)
}

/// What stands before its words. A late one says when it was due.
pub fn heading(missed: Option<DateTime<Utc>>, zone: Tz) -> Words {
    match missed {
        Some(due) => phrase!(late_reminder_heading, due = when::show(due, zone)),
        None => phrase!(reminder_heading),
    }
}

/// The text that goes out when it is due.
pub fn fired(heading: Words, reminder: &Reminder) -> Words {
    let nag = reminder.nags.map(|_| phrase!(reminder_nag)).unwrap_or_default();
    Words::join([heading + " " + quote(&reminder.text), nag], "\n")
}
