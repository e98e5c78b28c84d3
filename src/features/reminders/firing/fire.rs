//! Fires what is due for a few people. A plain reminder goes straight to the outbox and needs no
//! model.

use chrono::{DateTime, Utc};
use uuid::Uuid;

use super::{restored, withhold};
use crate::{
    base::{MessageKind, Person, PersonId, Run, RunKind, Text},
    db::{Conn, IfLocked},
    engine::{
        self, Services,
        conversation::NewMessage,
        outbox::{self, Terms},
        people::{Locked, quiet},
        run::late,
    },
    features::reminders::{
        actions::{MOST_NAGS, NAG_GAP, follow_up, is_one_of_its_times, next_time},
        store::{self, Reminder, ReminderKind},
        travel,
        wording::{fired, heading},
    },
};

const MOST_IN_A_TRANSACTION: i64 = 200;
pub const LATENESS: &str = "textaide_reminder_lateness_seconds";

/// Skips anyone who is locked, whether by another copy that is firing or by their own text.
/// Returns how many reminders were due.
pub async fn fire(services: &Services, people: &[PersonId]) -> anyhow::Result<usize> {
    let (mut tx, mut people) = Locked::people(&services.pool, people, IfLocked::Skip).await?;
    let now = services.clock.now();
    for person in &mut people {
        travel::come_home(&mut tx, person, now).await?;
    }

    let ids: Vec<_> = people.iter().map(|person| person.id).collect();
    let (mut fired, mut in_doubt) = (Vec::new(), Vec::new());
    let due = store::due(&mut tx, &ids, now, MOST_IN_A_TRANSACTION).await?;
    let count = due.len();
    for reminder in due {
        let Some(person) = people.iter().find(|it| it.id == reminder.person) else { continue };
        let is_in_doubt = restored::is_in_doubt(&mut tx, &reminder, now).await?;
        if let Some(next_at) = held_until(person, &reminder, now) {
            let held = Reminder { next_at, ..reminder };
            store::save(&mut tx, &held).await?;
            if is_in_doubt {
                store::set_in_doubt(&mut tx, held.id).await?;
            }
            continue;
        }
        if withhold::withheld(&mut tx, services, person, &reminder, now).await? {
            continue;
        }
        fired.push((reminder.id, following_time(&reminder, now, person)));
        if is_in_doubt {
            in_doubt.push((person, reminder));
            continue;
        }
        match reminder.kind {
            ReminderKind::Say => say(&mut tx, services, person, &reminder, now).await?,
            ReminderKind::Prompt => {
                let run = run_of(&reminder, now);
                engine::open_run(&mut tx, &run).await?;
                late::note_due(&mut tx, &run, reminder.next_at).await?;
            }
        }
        metrics::histogram!(LATENESS).record((now - reminder.next_at).as_seconds_f64());
    }
    restored::list(&mut tx, services, in_doubt, now).await?;
    store::mark_fired(&mut tx, &fired, now).await?;
    tx.commit().await?;
    Ok(count)
}

/// When the quiet hours end, if an outage or a move has pushed into them something that the
/// person did not time themselves.
fn held_until(person: &Person, reminder: &Reminder, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
    let is_daytime_nag = reminder.nags > Some(0) && !is_for_the_night(person, reminder);
    quiet::held_until(person, now).filter(|_| !reminder.self_timed || is_daytime_nag)
}

/// Someone who asked to be nagged in their quiet hours means it.
fn is_for_the_night(person: &Person, reminder: &Reminder) -> bool {
    quiet::held_until(person, reminder.next_at).is_some()
}

async fn say(
    conn: &mut Locked,
    services: &Services,
    person: &Person,
    reminder: &Reminder,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    let (due, is_late) = (reminder.next_at, now - reminder.next_at > outbox::GRACE);
    let body = fired(heading(is_late.then_some(due), person.zone), reminder);
    if let Some(earlier) = reminder.nags {
        plan_nag(conn, person, reminder, earlier + 1, now).await?;
    }
    let message = NewMessage {
        person: person.id,
        thread: reminder.thread,
        run: None,
        kind: MessageKind::Reminder,
        address: &reminder.address,
        text: &services.harmless(Text::marked(body, reminder.untrusted)),
        sent_at: now,
    };
    let terms =
        Terms { due_at: (!is_late).then_some(due), ..Terms::paid_by(reminder.payer(), person.id) };
    outbox::post_on(conn, &message, terms).await
}

/// Stores the nag that follows the `sent`th text.
async fn plan_nag(
    conn: &mut Conn,
    person: &Person,
    reminder: &Reminder,
    sent: i16,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    // One round of nags at a time, however often the reminder itself repeats.
    let others = store::follow_ups(conn, reminder.origin()).await?;
    if sent >= MOST_NAGS || others.iter().any(|other| other.id != reminder.id) {
        return Ok(());
    }
    let at = now + NAG_GAP;
    let at =
        quiet::held_until(person, at).filter(|_| !is_for_the_night(person, reminder)).unwrap_or(at);
    let nag = Reminder { nags: Some(sent), ..follow_up(reminder, at, now) };
    store::insert(conn, &nag, now).await.map(drop)
}

fn run_of(reminder: &Reminder, now: DateTime<Utc>) -> Run {
    Run {
        id: Uuid::now_v7().into(),
        person: reminder.person,
        thread: reminder.thread,
        address: reminder.address.clone(),
        kind: RunKind::Scheduled,
        request: reminder.text.clone(),
        agent: None,
        untrusted: reminder.untrusted,
        said_at: now,
        quotes: None,
    }
}

/// Counts from now, so that times missed during an outage fire only once. A reminder that a trip
/// left at its old instant skips a time on the new clock that would follow too soon.
fn following_time(
    reminder: &Reminder,
    now: DateTime<Utc>,
    person: &Person,
) -> Option<DateTime<Utc>> {
    let (own, schedule) = (reminder.next_at, &reminder.schedule);
    let is_left_behind = schedule.follows_person()
        && reminder.self_timed
        && !is_one_of_its_times(reminder, person.zone);
    let rest = schedule.shortest_gap().filter(|_| is_left_behind).unwrap_or_default() / 3;
    next_time(reminder, now.max(own + rest), person)
}
