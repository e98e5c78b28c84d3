//! Sets a reminder.

use sqlx::types::Json;

use super::{
    limits,
    rows::{active, add, next_time, passed},
    undo::{record, unmade},
};
use crate::{
    base::{Address, PersonId, Text, without_nul},
    engine::tool::{ActionResult, Scope},
    features::reminders::{
        store::{Reminder, ReminderId, ReminderKind},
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
        text: limits::text(scope, new.kind, new.text)?,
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
