//! Five-field cron. Sunday is 0 or 7, and a day of the month adds to a day of the week.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::draft::Draft;
use super::local::{HOUR, MINUTE};
use super::recurrence::{LAST, Pick, Unit};
use super::time_of_day::Clock;

const MONTHS: &[&str] =
    &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: &[&str] = &["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

/// `None` unless the text is a valid expression.
pub fn read(text: &str) -> Option<Draft> {
    let fields: Vec<_> = text.split(' ').collect();
    let [minutes, hours, dates, months, weekdays] = fields.as_slice() else { return None };
    // "5 10 15 mar mon" is as likely a garbled date; real rules leave some field open.
    if !text.contains(['*', '?']) && text.contains(char::is_alphabetic) {
        return None;
    }
    let open = |field: &str| matches!(field, "*" | "?");
    let times = grid(&field(hours, 0..=23, &[])?, &field(minutes, 0..=59, &[])?);
    let months = Some(field(months, 1..=12, MONTHS)?).filter(|months| months.len() < 12);
    let mut draft = Draft { yearly: months.is_some(), months, ..Draft::repeating() };

    if !open(dates) {
        draft.dates = Some(match *dates {
            "l" => [Pick::LastDay].into(),
            _ => field(dates, 1..=31, &[])?.into_iter().map(Pick::strict_date).collect(),
        });
    }
    if let Some(pick) = nth_weekday(weekdays).filter(|_| open(dates)) {
        (draft.dates, draft.monthly) = (Some([pick].into()), true);
    } else if !open(weekdays) {
        // Implementations disagree on whether a stepped `*` restricts or adds to the other field.
        if !open(dates) && (dates.starts_with('*') || weekdays.starts_with('*')) {
            return None;
        }
        let days = field(weekdays, 0..=7, WEEKDAYS)?;
        draft.weekdays = Some(Pick::weekdays(days.into_iter().map(from_monday)));
        draft.also = draft.dates.is_some();
    }
    if draft.dates.is_none() {
        draft.period = Some((1, Unit::Day));
    }
    Some(draft.with_clocks(times))
}

/// Every combination of the hours and the minutes.
pub fn grid(hours: &BTreeSet<u32>, minutes: &BTreeSet<u32>) -> Vec<Clock> {
    let at = |hour: u32, minute: u32| i64::from(hour) * HOUR + i64::from(minute) * MINUTE;
    let seconds = hours.iter().flat_map(|hour| minutes.iter().map(|minute| at(*hour, *minute)));
    seconds.map(Clock::exactly).collect()
}

fn from_monday(from_sunday: u32) -> u32 {
    (from_sunday + 6) % 7
}

/// `5#2` is the second Friday, and `5L` the last.
fn nth_weekday(text: &str) -> Option<Pick> {
    let (day, nth) = match text.split_once('#') {
        Some((day, nth)) => (day, value(nth, &(1..=5), &[])?),
        None => (text.strip_suffix('l')?, LAST),
    };
    Some(Pick::Nth { nth, weekday: from_monday(value(day, &(0..=7), WEEKDAYS)?) })
}

fn field(text: &str, bounds: RangeInclusive<u32>, names: &[&str]) -> Option<BTreeSet<u32>> {
    let mut values = BTreeSet::new();
    for item in text.split(',') {
        let (span, step) = match item.split_once('/') {
            Some((span, step)) => (span, Some(value(step, &(1..=*bounds.end()), &[])?)),
            None => (item, None),
        };
        let (first, last) = match span.split_once('-') {
            _ if span == "*" => (*bounds.start(), *bounds.end()),
            Some((first, "sun")) if names == WEEKDAYS => (value(first, &bounds, names)?, 7),
            Some((first, last)) => (value(first, &bounds, names)?, value(last, &bounds, names)?),
            None => {
                let first = value(span, &bounds, names)?;
                (first, if step.is_some() { *bounds.end() } else { first })
            }
        };
        if first > last {
            return None;
        }
        values.extend((first..=last).step_by(step.unwrap_or(1) as usize));
    }
    Some(values)
}

fn value(text: &str, bounds: &RangeInclusive<u32>, names: &[&str]) -> Option<u32> {
    let named = (*bounds.start()..).zip(names).find(|(_, name)| **name == text);
    named.map(|(value, _)| value).or(text.parse().ok()).filter(|value| bounds.contains(value))
}
