//! A message that leaves well after its time says when it was due. This is judged again at each
//! attempt to send, since the provider may be down for any length of time.

use chrono::{DateTime, TimeDelta, Utc};
use chrono_tz::Tz;

use super::{delivery::Delivery, tag};
use crate::{
    base::{MessageKind, Person, Words},
    channels,
    engine::conversation::TimedMessage,
    when,
};

/// Anything later than this is late.
pub const GRACE: TimeDelta = TimeDelta::minutes(2);

/// The line that opens the answer of a late task.
pub fn task_heading(due: DateTime<Utc>, zone: Tz) -> Words {
    phrase!(late_task_heading, due = when::show(due, zone))
}

/// When a part was due, if it has become late in the outbox.
pub(super) fn overdue(
    timed: Option<&TimedMessage>,
    part: &Delivery,
    now: DateTime<Utc>,
) -> Option<DateTime<Utc>> {
    // The time that a task spent at work does not make it late.
    let ready_at = |due| if timed.is_some() { due } else { part.written_at };
    part.due_at.filter(|&due| now - ready_at(due) > GRACE)
}

/// The body of a part that is [`overdue`]. The channels' limits leave room for the note.
pub(super) fn marked(
    timed: Option<&TimedMessage>,
    part: &Delivery,
    due: DateTime<Utc>,
    person: &Person,
) -> String {
    let sent = |words: Words| {
        channels::render(&words.in_locale(&person.locale()), part.to.channel()).concat()
    };
    let (tag, words) = tag::split(&part.body);
    if let Some(TimedMessage { heading, .. }) = timed {
        // Their language may have changed since, and then the old heading stays.
        let words = words.strip_prefix(&sent(heading(None, person.zone))).unwrap_or(words);
        let late = sent(heading(Some(due), person.zone));
        return format!("{tag}{late} {}", words.strip_prefix(' ').unwrap_or(words));
    }
    let heading = sent(match part.kind {
        MessageKind::Notice => phrase!(notice_late_heading, due = when::show(due, person.zone)),
        _ => task_heading(due, person.zone),
    });
    let gap = if part.template { ' ' } else { '\n' };
    format!("{tag}{heading}{gap}{words}")
}
