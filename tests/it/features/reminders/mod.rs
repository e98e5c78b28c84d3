//! Times, reminders, shortcuts and zones.

mod firing;
mod follow_ups;
mod late;
mod life;
mod recognition;
mod trips;
mod undoing;
mod zones;

use chrono::{DateTime, NaiveDateTime, TimeDelta, Utc};
use chrono_tz::Tz;
use textaide::when::{self, Schedule};

use crate::support::World;

pub const NONE: [&str; 0] = [];
pub const NEW_YORK: Tz = chrono_tz::America::New_York;
pub const LONDON: Tz = chrono_tz::Europe::London;

/// Monday 8 March 2027, 10:00 in New York. Clocks there go forward on the 14th.
pub fn monday() -> DateTime<Utc> {
    new_york("2027-03-08 10:00")
}

pub fn new_york(local: &str) -> DateTime<Utc> {
    when::instant(NaiveDateTime::parse_from_str(local, "%F %R").unwrap(), NEW_YORK)
}

/// An instant on New York's clock, with the year and the seconds only where they are not 2027 and 0.
pub fn brief(at: DateTime<Utc>) -> String {
    let text = at.with_timezone(&NEW_YORK).format("%F %T").to_string();
    let text = text.strip_prefix("2027-").unwrap_or(&text);
    text.strip_suffix(":00").unwrap_or(text).to_owned()
}

/// Jumps to a time in New York, and waits for whatever that makes due.
pub async fn go_to(world: &World, local: &str) {
    world.advance(new_york(local) - world.clock.now()).await;
}

/// As [`go_to`], but stopping at each time when something is due on the way.
pub async fn live_until(world: &World, local: &str) {
    let next = "select least(min(next_at), (select min(home_at) from people), $1)
                from reminders where state = 'live'";
    loop {
        world.settle().await;
        if world.clock.now() >= new_york(local) {
            return;
        }
        let stop = sqlx::query_scalar(next).bind(new_york(local)).fetch_one(world.pool());
        world.set_time(stop.await.unwrap());
    }
}

/// When each live reminder is next due, in New York, soonest first.
pub async fn due(world: &World) -> Vec<String> {
    let query = "select next_at from reminders where state = 'live' order by next_at";
    let times = sqlx::query_scalar(query).fetch_all(world.pool()).await.unwrap();
    times.into_iter().map(brief).collect()
}

/// The reminder texts that Ann has had.
pub fn fired(world: &World) -> Vec<String> {
    let is_reminder =
        |text: &String| text.starts_with("Reminder:") || text.starts_with("Reminder (");
    world.ann().heard().into_iter().filter(is_reminder).collect()
}

pub fn upcoming(
    schedule: &Schedule,
    now: DateTime<Utc>,
    zone: Tz,
) -> impl Iterator<Item = DateTime<Utc>> {
    std::iter::successors(schedule.next_after(now, zone), move |at| schedule.next_after(*at, zone))
}

/// Checks lines of `input | input => expected`, and reports every line that fails.
#[track_caller]
pub fn check_table(table: &str, outcome: impl Fn(&str, &str) -> String) {
    let mut wrong = Vec::new();
    for line in table.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (inputs, expected) = line.split_once(" => ").unwrap();
        for input in inputs.split(" | ") {
            let got = outcome(input, expected);
            if got != expected {
                wrong.push(format!("{input:?}: expected {expected}, got {got}"));
            }
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// A schedule's first times, as many as `expected` lists, then "end" if there are no more.
pub fn first_times(
    reading: Result<Schedule, when::Refusal>,
    now: DateTime<Utc>,
    expected: &str,
) -> String {
    let schedule = match reading {
        Ok(schedule) => schedule,
        Err(refusal) if refusal.is_past() => return "past".to_owned(),
        Err(_) if expected == "refused" => return "refused".to_owned(),
        Err(refusal) => return refusal.reason(),
    };
    let description = schedule.describe(NEW_YORK);
    if when::parse(&description, now, NEW_YORK).as_ref() != Ok(&schedule) {
        return format!("{description:?}, which does not read back");
    }
    let times = upcoming(&schedule, now, NEW_YORK).map(brief).chain(["end".to_owned()]);
    let count = if schedule.repeats() { expected.split(", ").count().max(2) } else { 1 };
    times.take(count).collect::<Vec<_>>().join(", ")
}

#[track_caller]
pub fn check_phrases(now: DateTime<Utc>, table: &str) {
    check_table(table, |phrase, expected| {
        first_times(when::parse(phrase, now, NEW_YORK), now, expected)
    });
}
