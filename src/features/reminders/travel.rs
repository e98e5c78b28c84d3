//! Where a person is. Reminders that follow them move with them, and none is sent twice or left
//! out because of a move.

use chrono::{DateTime, TimeDelta, Utc};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use super::{
    actions::next_time,
    store::{self, Reminder, ReminderState},
    wording::line,
};
use crate::{
    base::{Person, Text, Trip},
    engine::people::{self, Locked},
    when,
};

/// Reminders this new were worded on the clock that the person turns out to have.
const SET_UNDER_THE_GUESS: TimeDelta = TimeDelta::days(1);
/// With times closer than this, one more or less does not matter but a long silence would.
const FREQUENT: TimeDelta = TimeDelta::hours(4);
const MOST_LISTED: usize = 10;

/// All that says which clock a person is on.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Whereabouts {
    pub zone: Tz,
    pub stated: bool,
    pub trip: Option<Trip>,
}

impl Whereabouts {
    pub fn of(person: &Person) -> Self {
        Self { zone: person.zone, stated: person.zone_stated, trip: person.trip }
    }
}

/// Ends the trip of a person, if it is over.
pub async fn come_home(
    conn: &mut Locked,
    person: &mut Person,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    let Some(trip) = person.trip.filter(|trip| trip.until <= now) else { return Ok(()) };
    let home = Whereabouts { zone: trip.home, stated: person.zone_stated, trip: None };
    relocate(conn, person, home, trip.until).await.map(drop)
}

/// Moves the person as of `at`, and returns the reminders whose time changed.
pub async fn relocate(
    conn: &mut Locked,
    person: &mut Person,
    to: Whereabouts,
    at: DateTime<Utc>,
) -> sqlx::Result<Vec<Reminder>> {
    let from = Whereabouts::of(person);
    (person.zone, person.zone_stated, person.trip) = (to.zone, to.stated, to.trip);
    people::set_whereabouts(conn, person).await?;
    if from.zone == to.zone {
        return Ok(Vec::new());
    }
    // A guess put right, or that undone: the person has not moved, and only we were mistaken.
    let is_correction = from.stated != to.stated && from.trip.is_none() && to.trip.is_none();
    let mut moved = Vec::new();
    for before in store::current(conn, person.id).await? {
        let reread = is_correction.then(|| read_again(&before, person, at)).flatten();
        let after = reread.or_else(|| following(&before, from.zone, person, at));
        let after = after.filter(|after| after.next_at != before.next_at);
        // One that stays gets a new version too: an open form shows its time on the old clock.
        store::save(conn, after.as_ref().unwrap_or(&before)).await?;
        moved.extend(after);
    }
    Ok(moved)
}

pub fn list_moved(moved: &[Reminder], zone: Tz) -> Text {
    let live: Vec<_> = moved.iter().filter(|it| it.state == ReminderState::Live).collect();
    let lines = live.iter().take(MOST_LISTED).map(|it| line("Moved to", it, zone));
    let more = (live.len() > MOST_LISTED)
        .then(|| Text::trusted(format!("And {} more moved.", live.len() - MOST_LISTED)));
    Text::join(lines.chain(more), "\n")
}

/// A new reminder as its words read on the person's real clock.
fn read_again(reminder: &Reminder, person: &Person, now: DateTime<Utc>) -> Option<Reminder> {
    let is_new = reminder.fired_at.is_none() && now - reminder.said_at < SET_UNDER_THE_GUESS;
    let schedule = when::parse(&reminder.phrase, reminder.said_at, person.zone).ok()?;
    let reread = Reminder { schedule: Json(schedule), ..reminder.clone() };
    let next_at = next_time(&reread, reminder.said_at, person).filter(|_| is_new)?;
    Some(Reminder { next_at, ..reread })
}

/// A reminder that follows the person keeps its next date and time on the clock. If the new clock
/// is past that already, it goes out at once rather than not at all.
fn following(
    reminder: &Reminder,
    from: Tz,
    person: &Person,
    at: DateTime<Utc>,
) -> Option<Reminder> {
    if !reminder.schedule.follows_person() || reminder.next_at < at {
        return None;
    }
    let next_at = match reminder.schedule.shortest_gap().is_some_and(|gap| gap < FREQUENT) {
        true => next_time(reminder, at, person)?,
        false => when::instant(when::wall_clock(reminder.next_at, from), person.zone),
    };
    Some(Reminder { next_at, ..reminder.clone() })
}
