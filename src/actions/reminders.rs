//! Sets, changes and deletes reminders. Every time in a receipt comes from the stored row.

use chrono_tz::Tz;
use sqlx::types::Json;

use super::{ActionError, ActionResult, Scope, bounded, quote, undo::Reversal};
use crate::{
    domain::{Address, PersonId, ReminderId, Text},
    store::{
        Conn,
        reminders::{self, Reminder, ReminderKind, ReminderState},
    },
    when::{self, Schedule},
};

const LONGEST_TEXT: usize = 1000;

pub struct NewReminder<'a> {
    pub kind: ReminderKind,
    pub text: &'a str,
    pub schedule: Schedule,
    /// Where it will be sent.
    pub address: Address,
}

pub async fn create(
    scope: &mut Scope<'_>,
    new: NewReminder<'_>,
) -> ActionResult<(ReminderId, Text)> {
    let next_at = new.schedule.next_after(scope.said_at, scope.person.zone).ok_or_else(passed)?;
    let mut reminder = Reminder {
        id: ReminderId(0),
        thread: scope.thread,
        address: new.address,
        kind: new.kind,
        text: bounded("reminder's text", new.text, LONGEST_TEXT)?,
        schedule: Json(new.schedule),
        state: ReminderState::Live,
        next_at,
        untrusted: scope.untrusted,
        version: 0,
    };
    reminder.id = reminders::insert(scope.conn, scope.person.id, &reminder, scope.now).await?;
    let receipt = line("Reminder set for", &reminder, scope.person.zone);
    let before = Reminder { state: ReminderState::Deleted, ..reminder };
    Ok((before.id, scope.record(receipt, Reversal::Reminder(Box::new(before))).await?))
}

/// What to change. The rest stays.
#[derive(Default)]
pub struct Edit<'a> {
    pub text: Option<&'a str>,
    /// A time phrase, which may lean on the old time: "8".
    pub when: Option<&'a str>,
}

pub async fn edit(scope: &mut Scope<'_>, id: ReminderId, edit: Edit<'_>) -> ActionResult<Text> {
    let before = find(scope.conn, scope.person.id, id).await?;
    let (mut reminder, zone) = (before.clone(), scope.person.zone);
    if let Some(text) = edit.text {
        reminder.text = bounded("reminder's text", text, LONGEST_TEXT)?;
        reminder.untrusted = scope.untrusted;
    }
    if let Some(phrase) = edit.when {
        let schedule = when::adjust(phrase, &before.schedule, before.next_at, scope.said_at, zone)?;
        reminder.next_at = schedule.next_after(scope.said_at, zone).ok_or_else(passed)?;
        reminder.schedule = Json(schedule);
    }
    reminders::save(scope.conn, &reminder).await?;
    let receipt = line("Reminder changed to", &reminder, zone);
    Ok(scope.record(receipt, Reversal::Reminder(Box::new(before))).await?)
}

pub async fn delete(scope: &mut Scope<'_>, id: ReminderId) -> ActionResult<Text> {
    let before = find(scope.conn, scope.person.id, id).await?;
    reminders::save(scope.conn, &Reminder { state: ReminderState::Deleted, ..before.clone() })
        .await?;
    let receipt = line("Deleted the reminder for", &before, scope.person.zone);
    Ok(scope.record(receipt, Reversal::Reminder(Box::new(before))).await?)
}

/// Puts a reminder back as it was, and says when it is now due.
pub(super) async fn restore(scope: &mut Scope<'_>, before: Reminder) -> sqlx::Result<Text> {
    reminders::save(scope.conn, &before).await?;
    Ok(match before.state {
        ReminderState::Live => line("It is back at", &before, scope.person.zone),
        _ => Text::default(),
    })
}

/// A live or paused reminder of this person's.
pub async fn find(conn: &mut Conn, person: PersonId, id: ReminderId) -> ActionResult<Reminder> {
    reminders::find(conn, person, id)
        .await?
        .filter(|found| matches!(found.state, ReminderState::Live | ReminderState::Paused))
        .ok_or_else(|| ActionError::refused("There is no such reminder."))
}

/// When it is next due, and how it repeats.
pub fn timing(reminder: &Reminder, zone: Tz) -> String {
    let next = when::show(reminder.next_at, zone);
    if reminder.schedule.repeats() {
        format!("{next} ({})", reminder.schedule.describe(zone))
    } else {
        next
    }
}

/// `lead`, then the reminder's time and its text word for word.
pub fn line(lead: &str, reminder: &Reminder, zone: Tz) -> Text {
    let body = format!("{lead} {}: {}", timing(reminder, zone), quote(&reminder.text));
    Text::marked(body, reminder.untrusted)
}

fn passed() -> ActionError {
    ActionError::refused("That time has passed.")
}
