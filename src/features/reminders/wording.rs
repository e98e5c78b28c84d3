//! How a reminder is put in words, the same in receipts, lists and pages.

use chrono::TimeDelta;
use chrono_tz::Tz;

use super::store::{Reminder, ReminderKind, ReminderState};
use crate::{base::Text, engine::tool::quote, when};

/// Further off than this, a date without its year could be taken for one that is near.
const FAR_OFF: TimeDelta = TimeDelta::days(180);

/// When it is next due, and whatever else decides when it goes out.
pub fn timing(reminder: &Reminder, zone: Tz) -> String {
    let (at, schedule) = (reminder.next_at, &reminder.schedule);
    let next = match !schedule.repeats() && at - reminder.said_at > FAR_OFF {
        true => when::show_with_year(at, zone),
        false => when::show(at, zone),
    };
    let there = |named: Tz| {
        let time = when::show_time(when::wall_clock(at, named).time());
        format!("{time} {}", when::zone_name(named))
    };
    let notes = [
        match schedule.repeats() {
            true => Some(schedule.describe(zone)),
            false => schedule.named_zone().filter(|named| *named != zone).map(there),
        },
        reminder.nags.map(|_| "until done".into()),
        (reminder.state == ReminderState::Paused).then(|| "paused".into()),
        (reminder.state == ReminderState::Held).then(|| "held".into()),
    ];
    let notes: Vec<_> = notes.into_iter().flatten().collect();
    if notes.is_empty() { next } else { format!("{next} ({})", notes.join("; ")) }
}

/// `lead`, then the reminder's time and its text word for word.
pub fn line(lead: impl std::fmt::Display, reminder: &Reminder, zone: Tz) -> Text {
    naming(format!("{lead} {}", timing(reminder, zone)), reminder)
}

/// `lead`, then the reminder's text word for word.
pub fn naming(lead: impl std::fmt::Display, reminder: &Reminder) -> Text {
    Text::marked(format!("{lead}: {}", quote(&reminder.text)), reminder.untrusted)
}

/// The receipt for setting it.
pub fn as_new(reminder: &Reminder, zone: Tz) -> Text {
    match reminder.kind {
        ReminderKind::Say => line("Reminder set for", reminder, zone),
        ReminderKind::Prompt => line("Task set for", reminder, zone),
    }
}

/// What kind of thing it is.
pub fn noun(reminder: &Reminder) -> &'static str {
    match reminder.kind {
        ReminderKind::Say => "reminder",
        ReminderKind::Prompt => "task",
    }
}

/// The text that goes out when it is due.
pub fn fired(heading: &str, reminder: &Reminder) -> String {
    // Never "stop", which would unsubscribe them.
    let nag = if reminder.nags.is_some() { "\nReply DONE when it is done." } else { "" };
    format!("{heading} {}{nag}", quote(&reminder.text))
}
