//! Records a change to reminders, and takes it back.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::{
    clocks::is_left_on_home_time,
    rows::{self, active, next_time},
};
use crate::{
    base::Text,
    engine::tool::{ActionResult, Change, Reversal, Scope, Undone},
    features::{
        address_book,
        reminders::{
            store::{self, Reminder, ReminderState},
            wording::{naming, timed},
        },
    },
};

/// The rows as they were. The first is the reminder that the change was about.
#[derive(Serialize, Deserialize)]
pub struct RemindersBefore(pub Vec<Reminder>);

impl Reversal for RemindersBefore {
    fn tag() -> &'static str {
        "reminders"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        Ok(Undone::Now(restore(scope, self.0).await?))
    }

    fn is_overtaken_by(&self, next: &Change) -> bool {
        let first = |it: &Self| it.0.first().map(|reminder| reminder.id);
        first(self).is_some() && first(self) == next.reversal().as_ref().and_then(first)
    }
}

/// Puts reminders back as they were, and says how each now stands. None fires for a time that
/// has passed meanwhile, since it may have fired for that time already.
pub async fn restore(scope: &mut Scope<'_>, before: Vec<Reminder>) -> sqlx::Result<Text> {
    let mut told = Vec::new();
    for mut reminder in before {
        match reminder.state {
            _ if reminder.is_current() && is_withdrawn(scope, &reminder).await? => {
                told.push(naming(phrase!(reminder_off_no_contact), &reminder));
                reminder.state = ReminderState::Deleted;
            }
            ReminderState::Live | ReminderState::Held => match revived(scope, reminder.clone()) {
                Some(live) => {
                    let (is_task, zone) = (live.is_task(), scope.person.zone);
                    told.push(timed(|time| phrase!(reminder_back, is_task, time), &live, zone));
                    reminder = live;
                }
                None => {
                    told.push(naming(phrase!(reminder_off_passed), &reminder));
                    reminder.state = ReminderState::Done;
                }
            },
            state => {
                rows::end_all(scope, reminder.id).await?;
                told.push(match state {
                    ReminderState::Paused => naming(phrase!(reminder_paused_again), &reminder),
                    _ => removed(&reminder, scope),
                });
            }
        }
        store::save(scope.conn, &reminder).await?;
    }
    Ok(Text::join(told, "\n"))
}

pub(super) fn removed(reminder: &Reminder, scope: &Scope<'_>) -> Text {
    let is_task = reminder.is_task();
    timed(|time| phrase!(reminder_removed, is_task, time), reminder, scope.person.zone)
}

/// Whether a contact set it, and the two no longer agree.
async fn is_withdrawn(scope: &mut Scope<'_>, reminder: &Reminder) -> sqlx::Result<bool> {
    let Some(sender) = reminder.sender else { return Ok(false) };
    Ok(!address_book::agree(scope.conn, sender, reminder.person).await?)
}

/// The reminder live again, at the first of its times that is still ahead.
pub(super) fn revived(scope: &Scope<'_>, reminder: Reminder) -> Option<Reminder> {
    // Its own next time keeps a skip, but is no longer one of its times if the zone has changed.
    let own = reminder.next_at;
    let still_holds = next_time(&reminder, own - TimeDelta::seconds(1), scope.person) == Some(own)
        || is_left_on_home_time(&reminder, scope.person, scope.now);
    let next_at = match own > scope.now && (still_holds || !reminder.schedule.follows_person()) {
        true => own,
        false => next_time(&reminder, scope.now, scope.person)?,
    };
    Some(Reminder { state: active(scope.person), next_at, ..reminder })
}

pub(super) async fn record(
    scope: &mut Scope<'_>,
    receipt: Text,
    before: Vec<Reminder>,
) -> ActionResult<Text> {
    Ok(scope.record(receipt, RemindersBefore(before)).await?)
}

/// What undo must restore to take back the making of a reminder.
pub(super) fn unmade(reminder: Reminder) -> Reminder {
    Reminder { state: ReminderState::Deleted, ..reminder }
}
