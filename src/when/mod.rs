//! The time grammar: a phrase is understood whole or refused, never half read.
//!
//! `grammar`, `cron` and `ical` turn text into a `Draft` of what was said. `once`, `repeating`,
//! `adjust` and `range` give a draft its meaning for a clock and a zone. Nothing here does I/O.

pub(crate) mod adjust;
mod cron;
mod describe;
mod draft;
mod grammar;
mod ical;
mod local;
mod night;
mod once;
pub(crate) mod places;
mod range;
mod recurrence;
mod refusal;
mod repeating;
mod schedule;
mod time_of_day;

use chrono::{DateTime, Utc};
use chrono_tz::Tz;

use self::{draft::Draft, local::Frame, refusal::Reason};

pub use adjust::adjust;
pub use describe::{show, zone_name};
pub(crate) use describe::{show_end, show_time, show_with_year};
pub use local::instant;
pub(crate) use local::{midnight, wall_clock};
pub(crate) use night::night;
pub use places::{find_zone, guess_zone};
pub use range::{past_range, range};
pub use refusal::Refusal;
pub use schedule::Schedule;

/// The longest phrase that is read, in bytes.
const MAX_PHRASE: usize = 600;

/// A single point in time, which may be in the past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub at: DateTime<Utc>,
    /// False when the phrase gave only a day, so that the time of `at` is a default.
    pub has_time: bool,
    /// The zone that the phrase named, if any.
    pub zone: Option<Tz>,
}

/// Reads a phrase said at `now` by a person in `zone`. The schedule has a time after `now`.
pub fn parse(phrase: &str, now: DateTime<Utc>, zone: Tz) -> Result<Schedule, Refusal> {
    Ok(schedule(&read(phrase, zone)?, now, zone)?)
}

/// Reads a phrase that names one point in time, past or future.
pub fn moment(phrase: &str, now: DateTime<Utc>, zone: Tz) -> Result<Moment, Refusal> {
    let draft = read(phrase, zone)?;
    let at = once::instant(&draft, &Frame::new(&draft, now, zone)?)?;
    Ok(Moment { at, has_time: draft.has_time(), zone: draft.zone })
}

/// Whether a phrase gives a time of day, as "Fridays at 5" does and "Fridays" does not.
pub fn names_time(phrase: &str, zone: Tz) -> bool {
    read(phrase, zone).is_ok_and(|draft| {
        draft.has_time()
            || draft.step.is_some()
            || draft.start.is_some_and(|start| start.has_time())
    })
}

/// Whether a phrase counts time, as "in 10 minutes" and "every 2 hours" do.
pub fn names_length(phrase: &str, zone: Tz) -> bool {
    read(phrase, zone).is_ok_and(|draft| draft.offset.is_some() || draft.step.is_some())
}

/// Whether a phrase would mean other times for someone in another zone.
pub fn depends_on_zone(phrase: &str, now: DateTime<Utc>, zone: Tz) -> bool {
    let first_in = |zone| parse(phrase, now, zone).ok()?.next_after(now, zone);
    let elsewhere = if zone == Tz::Asia__Kathmandu { Tz::UTC } else { Tz::Asia__Kathmandu };
    first_in(zone) != first_in(elsewhere)
}

/// The end of a stay that lasts until "Tuesday", which includes that day, or "for 3 days".
pub fn end_of_stay(phrase: &str, now: DateTime<Utc>, zone: Tz) -> Result<DateTime<Utc>, Refusal> {
    let phrase = phrase.trim().to_lowercase();
    match phrase.strip_prefix("for ") {
        Some(length) => Ok(moment(&format!("in {length}"), now, zone)?.at),
        None => {
            Ok(range(&format!("until {}", phrase.trim_start_matches("until ")), now, zone)?.end)
        }
    }
}

fn read(phrase: &str, zone: Tz) -> Result<Draft, Reason> {
    let text = grammar::normalise(phrase)?;
    if text.contains("freq=") {
        ical::read(&text)
    } else if let Some(draft) = cron::read(&text) {
        Ok(draft)
    } else {
        grammar::read(&text)?.with_date_order(places::date_order(zone))
    }
}

fn schedule(draft: &Draft, now: DateTime<Utc>, zone: Tz) -> Result<Schedule, Reason> {
    let frame = Frame::new(draft, now, zone)?;
    let schedule = if draft.repeats {
        repeating::schedule(draft, &frame)?
    } else {
        Schedule::new(schedule::Rule::Once { at: once::instant(draft, &frame)? }, draft.zone)
    };
    if schedule.next_after(now, zone).is_none() {
        return Err(Reason::Past);
    }
    // A description must be readable again, so it is bound by the same limit as a phrase.
    if schedule.describe(zone).len() > MAX_PHRASE {
        return Err(Reason::Unsupported("so intricate a rule"));
    }
    Ok(schedule)
}
