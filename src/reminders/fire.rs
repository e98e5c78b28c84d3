//! Fires one reminder. A plain one goes straight to the outbox and needs no model.

use chrono::TimeDelta;
use uuid::Uuid;

use crate::{
    actions::quote,
    domain::{MessageKind, PersonId, ReminderId, Run, RunKind, Text},
    outbox::{self, NewMessage},
    queue,
    services::Services,
    store::{
        people,
        reminders::{self, ReminderKind, ReminderState},
    },
    when,
};

const LATE: TimeDelta = TimeDelta::minutes(2);

pub async fn fire(services: &Services, person: PersonId, id: ReminderId) -> anyhow::Result<()> {
    let mut tx = services.pool.begin().await?;
    let person = people::lock(&mut tx, person).await?;
    let now = services.clock.now();
    let found = reminders::find(&mut tx, person.id, id).await?;
    let Some(mut reminder) =
        found.filter(|it| it.state == ReminderState::Live && it.next_at <= now)
    else {
        return Ok(());
    };

    match reminder.kind {
        _ if person.blocked => {}
        ReminderKind::Say => {
            let late = match now - reminder.next_at > LATE {
                true => format!(" (late, due {})", when::show(reminder.next_at, person.zone)),
                false => String::new(),
            };
            let body = format!("Reminder{late}: {}", quote(&reminder.text));
            let message = NewMessage {
                person: person.id,
                thread: reminder.thread,
                run: None,
                kind: MessageKind::Reminder,
                address: &reminder.address,
                text: &services.harmless(Text::marked(body, reminder.untrusted)),
                sent_at: now,
            };
            outbox::post(&mut tx, &message).await?;
        }
        ReminderKind::Prompt => {
            let run = Run {
                id: Uuid::now_v7().into(),
                person: person.id,
                thread: reminder.thread,
                address: reminder.address.clone(),
                kind: RunKind::Scheduled,
                request: reminder.text.clone(),
                untrusted: reminder.untrusted,
                said_at: now,
                quotes: None,
            };
            queue::open_run(&mut tx, &run).await?;
        }
    }

    // Counting from now, so that times missed during an outage fire only once.
    match reminder.schedule.next_after(now, person.zone) {
        Some(next_at) => reminder.next_at = next_at,
        None => reminder.state = ReminderState::Done,
    }
    reminders::save(&mut tx, &reminder).await?;
    Ok(tx.commit().await?)
}
