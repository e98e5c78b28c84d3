//! What fell due between a backup and its restore. It may have been sent, done or deleted since, so
//! one text lists it all, and no task among it is run.

use chrono::{DateTime, Utc};

use crate::{
    base::{MessageKind, Person, Text, Words},
    db::Conn,
    engine::{
        Services,
        conversation::NewMessage,
        outbox::{self, GRACE, Terms},
        people::Locked,
        restore,
    },
    features::reminders::{
        store::{self, Reminder},
        wording::naming,
    },
    when,
};

pub async fn is_in_doubt(
    conn: &mut Conn,
    reminder: &Reminder,
    now: DateTime<Utc>,
) -> sqlx::Result<bool> {
    let was_late = |at: DateTime<Utc>| at - reminder.next_at > GRACE;
    // One that is on time costs no query, unless quiet hours may have moved it.
    if was_late(now) && restore::last(conn).await?.is_some_and(was_late) {
        return Ok(true);
    }
    let may_have_moved = !reminder.self_timed || reminder.nags > Some(0);
    Ok(may_have_moved && store::is_in_doubt(conn, reminder.id).await?)
}

/// Sends one text for all of `reminders` that have the same thread, address and payer.
pub async fn list(
    conn: &mut Locked,
    services: &Services,
    mut reminders: Vec<(&Person, Reminder)>,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    while let Some((person, first)) = reminders.first().cloned() {
        let goes_with_first = |(_, it): &mut (&Person, Reminder)| {
            it.thread == first.thread && it.address == first.address && it.payer() == first.payer()
        };
        let listed: Vec<_> = reminders.extract_if(.., goes_with_first).map(|it| it.1).collect();
        let mut lines = vec![Text::trusted(phrase!(reminders_due_before_restore))];
        for reminder in &listed {
            let lead = Words::from("- ") + when::show(reminder.next_at, person.zone);
            lines.push(services.harmless(naming(lead, reminder)));
        }
        if listed.iter().any(Reminder::is_task) {
            lines.push(Text::trusted(phrase!(reminders_tasks_not_run)));
        }
        let message = NewMessage {
            person: person.id,
            thread: first.thread,
            run: None,
            kind: MessageKind::Notice,
            address: &first.address,
            text: &Text::join(lines, "\n"),
            sent_at: now,
        };
        outbox::post_on(conn, &message, Terms::paid_by(first.payer(), person.id)).await?;
    }
    Ok(())
}
