//! Times, reminders, shortcuts and zones.

mod adjusting;
mod phrases;
mod places;
mod properties;
mod ranges;
mod recognition;
mod rules;

use chrono::{DateTime, NaiveDateTime, Utc};
use chrono_tz::Tz;
use textaide::when::{self, Schedule};

const NEW_YORK: Tz = chrono_tz::America::New_York;
const LONDON: Tz = chrono_tz::Europe::London;

/// Monday 8 March 2027, 10:00 in New York. Clocks there go forward on the 14th.
fn monday() -> DateTime<Utc> {
    new_york("2027-03-08 10:00")
}

fn new_york(local: &str) -> DateTime<Utc> {
    when::instant(NaiveDateTime::parse_from_str(local, "%F %R").unwrap(), NEW_YORK)
}

/// An instant on New York's clock, with the year and the seconds only where they are not 2027 and 0.
fn brief(at: DateTime<Utc>) -> String {
    let text = at.with_timezone(&NEW_YORK).format("%F %T").to_string();
    let text = text.strip_prefix("2027-").unwrap_or(&text);
    text.strip_suffix(":00").unwrap_or(text).to_owned()
}

fn upcoming(
    schedule: &Schedule,
    now: DateTime<Utc>,
    zone: Tz,
) -> impl Iterator<Item = DateTime<Utc>> {
    std::iter::successors(schedule.next_after(now, zone), move |at| schedule.next_after(*at, zone))
}

/// Checks lines of `input | input => expected`, and reports every line that fails.
#[track_caller]
fn check_table(table: &str, outcome: impl Fn(&str, &str) -> String) {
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
fn first_times(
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
fn check_phrases(now: DateTime<Utc>, table: &str) {
    check_table(table, |phrase, expected| {
        first_times(when::parse(phrase, now, NEW_YORK), now, expected)
    });
}
