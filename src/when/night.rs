//! A stretch of each day that usually spans the night, such as "10 to 7".

use chrono::{DateTime, NaiveTime, TimeDelta};
use chrono_tz::Tz;

use super::phrase::moment;

/// Its start and its end, which differ. A bare start is in the evening and a bare end in the morning.
pub fn night(phrase: &str) -> Option<(NaiveTime, NaiveTime)> {
    let phrase = phrase.trim().to_lowercase();
    let phrase = phrase.strip_prefix("from ").unwrap_or(&phrase);
    let gaps = [" to ", " until ", " till ", "-", "\u{2013}"];
    let (from, until) = gaps.iter().find_map(|gap| phrase.split_once(gap))?;
    Some((time(from, "tonight")?, time(until, "in the morning")?)).filter(|(a, b)| a != b)
}

fn time(clock: &str, part: &str) -> Option<NaiveTime> {
    let any_noon = DateTime::UNIX_EPOCH + TimeDelta::days(10_000) + TimeDelta::hours(12);
    let read = |phrase: String| moment(&phrase, any_noon, Tz::UTC).ok();
    let alone = read(format!("at {clock}")).filter(|it| it.has_time && it.zone.is_none())?;
    let is_bare = !clock.contains(char::is_alphabetic);
    let placed = is_bare.then(|| read(format!("at {clock} {part}"))).flatten();
    Some(placed.unwrap_or(alone).at.time())
}
