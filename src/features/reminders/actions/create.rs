//! The life of a reminder. Every time in a receipt comes from the stored row, and every change
//! keeps the rows as they were, for undo.

use chrono::{DateTime, Utc};
use sqlx::types::Json;

use super::limits;
use crate::{
    base::{Address, Person, PersonId, ReminderId, Text, without_nul},
    db::Conn,
    engine::{
        people::quiet,
        tool::{ActionError, ActionResult, Reversal, Scope},
    },
    features::reminders::{
        store::{self, Reminder, ReminderKind, ReminderState},
        wording::as_new,
    },
    when,
};

pub struct NewReminder<'a> {
    pub kind: ReminderKind,
    pub text: &'a str,
    /// A time phrase.
    pub when: &'a str,
    /// Where it will be sent.
    pub address: Address,
    /// Whether it repeats until the person says that it is done.
    pub nag: bool,
    /// Whether code read its time from the text itself, so that no model chose it.
    pub is_timed_by_text: bool,
    /// The contact who sets it, and pays for it.
    pub sender: Option<PersonId>,
}

impl<'a> NewReminder<'a> {
    pub fn new(kind: ReminderKind, text: &'a str, when: &'a str, address: Address) -> Self {
        Self { kind, text, when, address, nag: false, is_timed_by_text: false, sender: None }
    }
}

pub async fn create(
    scope: &mut Scope<'_>,
    new: NewReminder<'_>,
) -> ActionResult<(ReminderId, Text)> {
    let added = make(scope, new).await?;
    let receipt = as_new(&added, scope.person.zone);
    Ok((added.id, record(scope, receipt, vec![unmade(added)]).await?))
}

/// Checks and stores a reminder, leaving its receipt and its undo to the caller.
pub async fn make(scope: &mut Scope<'_>, new: NewReminder<'_>) -> ActionResult<Reminder> {
    let mut reminder = Reminder {
        id: ReminderId(0),
        person: scope.person.id,
        thread: scope.thread,
        address: new.address,
        kind: new.kind,
        text: limits::text(new.kind, new.text)?,
        schedule: Json(when::parse(new.when, scope.said_at, scope.person.zone)?),
        phrase: without_nul(new.when),
        said_at: scope.said_at,
        state: active(scope.person),
        next_at: scope.said_at,
        fired_at: None,
        follows: None,
        nags: new.nag.then_some(0),
        // Under the mark, an outsider may have chosen the time.
        self_timed: !scope.untrusted || new.is_timed_by_text,
        untrusted: scope.untrusted,
        sender: new.sender,
        adopted: false,
        version: 0,
    };
    reminder.next_at = next_time(&reminder, scope.said_at, scope.person).ok_or_else(passed)?;
    limits::check_pace(&reminder)?;
    limits::check_cost(scope, &reminder).await?;
    limits::check_not_paused(scope, &reminder).await?;
    limits::check_room(scope.conn, &reminder).await?;
    Ok(add(scope, reminder).await?)
}

/// A live, held or paused reminder of this person's.
pub async fn find(conn: &mut Conn, person: PersonId, id: ReminderId) -> ActionResult<Reminder> {
    store::find(conn, person, id).await?.filter(Reminder::is_current).ok_or_else(missing)
}

/// The first time after `after` at which a reminder goes out to `person`.
pub fn next_time(
    reminder: &Reminder,
    after: DateTime<Utc>,
    person: &Person,
) -> Option<DateTime<Utc>> {
    let at = reminder.schedule.next_after(after, person.zone)?;
    Some(quiet::held_until(person, at).filter(|_| !reminder.self_timed).unwrap_or(at))
}

/// The state of a reminder of this person's that is switched on.
pub(super) fn active(person: &Person) -> ReminderState {
    if person.held { ReminderState::Held } else { ReminderState::Live }
}

pub(super) async fn add(scope: &mut Scope<'_>, reminder: Reminder) -> sqlx::Result<Reminder> {
    Ok(Reminder { id: store::insert(scope.conn, &reminder, scope.now).await?, ..reminder })
}

/// What undo must restore to take back the making of a reminder.
pub(super) fn unmade(reminder: Reminder) -> Reminder {
    Reminder { state: ReminderState::Deleted, ..reminder }
}

pub(super) async fn record(
    scope: &mut Scope<'_>,
    receipt: Text,
    before: Vec<Reminder>,
) -> ActionResult<Text> {
    Ok(scope.record(receipt, Reversal::Reminders(before)).await?)
}

pub(super) fn missing() -> ActionError {
    ActionError::refused("There is no such reminder.")
}

pub(super) fn passed() -> ActionError {
    ActionError::refused("That time has passed.")
}
