//! Quiet hours hold back only what the person did not time themselves.

use chrono::{DateTime, Days, Utc};

use crate::{base::Person, when};

/// When the person's quiet hours end, if `at` lies within them.
pub fn held_until(person: &Person, at: DateTime<Utc>) -> Option<DateTime<Utc>> {
    let local = when::wall_clock(at, person.zone);
    let quiet = person.quiet.filter(|quiet| quiet.contains(local.time()))?;
    let day = local.date() + Days::new((local.time() >= quiet.until).into());
    // In an hour that the clock repeats, the end may have come already.
    Some(when::instant(day.and_time(quiet.until), person.zone)).filter(|end| *end > at)
}
