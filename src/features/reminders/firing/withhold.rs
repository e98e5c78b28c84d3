//! The reasons why a reminder that is due does not go out.

use chrono::{DateTime, Utc};

use crate::{
    base::{Cap, MessageKind, Person, Text},
    db::Conn,
    engine::{
        Services,
        budget::{self, Reached},
        conversation::NewMessage,
        outbox::{self, Terms},
        people::{self, Locked},
    },
    features::{
        address_book,
        reminders::{
            actions::{is_frequent, next_time},
            store::{self, Reminder, ReminderState},
        },
    },
    when,
};

/// Ends, holds or passes over a reminder that must not go out now. False if it may.
pub async fn withheld(
    conn: &mut Locked,
    services: &Services,
    person: &Person,
    reminder: &Reminder,
    now: DateTime<Utc>,
) -> sqlx::Result<bool> {
    if let Some(state) = stopped(conn, person, reminder).await? {
        store::save(conn, &Reminder { state, ..reminder.clone() }).await?;
        return Ok(true);
    }
    if !is_frequent(reminder) {
        return Ok(false);
    }
    let (settings, payer, today) = (&services.config.budgets, reminder.payer(), now.date_naive());
    let cap = budget::cap_on_texts(conn, settings, payer, &reminder.address, today).await?;
    let Some(reached) = cap else { return Ok(false) };
    // One time after another, so that it goes on as soon as the cap is renewed or raised.
    store::pass_over(conn, reminder.id, next_time(reminder, now, person)).await?;
    tell_once(conn, person, reminder, reached, now).await?;
    Ok(true)
}

/// The state that a reminder belongs in, if not live. Changes of access and of contacts set it at
/// once, so this catches only what was brought back or set at the same moment.
async fn stopped(
    conn: &mut Conn,
    person: &Person,
    reminder: &Reminder,
) -> sqlx::Result<Option<ReminderState>> {
    if let Some(sender) = reminder.sender {
        if !address_book::agree(conn, sender, person.id).await? {
            return Ok(Some(ReminderState::Deleted));
        }
        if people::get(conn, sender).await?.held {
            return Ok(Some(ReminderState::Held));
        }
    }
    Ok(person.held.then_some(ReminderState::Held))
}

async fn tell_once(
    conn: &mut Locked,
    person: &Person,
    reminder: &Reminder,
    Reached { cap, amount }: Reached,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    let (payer, renewal) = (reminder.payer(), budget::renewal(now));
    // With the amount in it, a cap that is raised and reached again is news again.
    let occasion = format!("{renewal} {payer} {}", amount.0);
    if !store::is_first_paused(conn, reminder, &occasion).await? {
        return Ok(());
    }
    let until = when::show(renewal, person.zone);
    let notice = Text::trusted(match cap {
        Cap::Total => phrase!(reminders_paused_by_shared_budget, until),
        _ if payer != person.id => phrase!(reminders_paused_by_contacts_budget, until),
        _ => phrase!(reminders_paused_by_own_budget, amount, until),
    });
    let message = NewMessage {
        person: person.id,
        thread: reminder.thread,
        run: None,
        kind: MessageKind::Notice,
        address: &reminder.address,
        text: &notice,
        sent_at: now,
    };
    outbox::post_on(conn, &message, Terms::paid_by(payer, person.id)).await
}
