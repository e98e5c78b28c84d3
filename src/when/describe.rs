//! Times and schedules in English. Every description is a phrase that the grammar reads back.

use std::collections::BTreeSet;

use chrono::{DateTime, Datelike, NaiveDateTime, NaiveTime, Timelike, Utc};
use chrono_tz::Tz;

use super::local::{DAY, HOUR, MINUTE, instant, seconds_of, wall_clock};
use super::places::find_zone;
use super::recurrence::{End, LAST, Pick, Recurrence, Unit};
use super::rule::Rule;

/// An instant as a person reads it: "Fri 5 Mar, 4:00 PM".
pub fn show(at: DateTime<Utc>, zone: Tz) -> String {
    // By hand, since a prompt holds dozens and `format` is several times slower.
    const MONTHS: [&str; 12] =
        ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let at = wall_clock(at, zone);
    let (month, (is_pm, hour)) = (MONTHS[at.month0() as usize], at.hour12());
    let half = if is_pm { "PM" } else { "AM" };
    format!("{} {} {month}, {hour}:{:02} {half}", at.weekday(), at.day(), at.minute())
}

/// As [`show`], for a time far enough off that the year is in doubt.
pub fn show_with_year(at: DateTime<Utc>, zone: Tz) -> String {
    at.with_timezone(&zone).format("%a %-d %b %Y, %-I:%M %p").to_string()
}

/// A time of day to the minute: "4:00 PM".
pub fn show_time(time: NaiveTime) -> String {
    time.format("%-I:%M %p").to_string()
}

/// As [`show`], for the end of a period. Midnight belongs to the day that it ends.
pub fn show_end(at: DateTime<Utc>, zone: Tz) -> String {
    let local = wall_clock(at, zone);
    match local.date().pred_opt().filter(|_| local.time() == NaiveTime::MIN) {
        Some(last_day) => last_day.format("the end of %a %-d %b").to_string(),
        None => show(at, zone),
    }
}

pub(super) fn schedule(rule: &Rule, named: Option<Tz>, person: Tz) -> String {
    let zone = named.unwrap_or(person);
    let text = match rule {
        Rule::Once { at } => point(*at, zone),
        Rule::Interval { start, seconds, count } => {
            let end = count.map(repetitions).unwrap_or_default();
            format!("{} starting {}{end}", step(*seconds), point(*start, zone))
        }
        Rule::Calendar(rule) => format!("{} {}{}", days(rule), times(&rule.times), bounds(rule)),
    };
    match named {
        Some(zone) => format!("{text} ({})", exact_zone_name(zone)),
        None => text,
    }
}

fn point(at: DateTime<Utc>, zone: Tz) -> String {
    let local = wall_clock(at, zone);
    let text = date_and_time(local);
    if instant(local, zone) == at {
        text
    } else {
        // The second pass through a repeated hour can be told apart only by its offset.
        format!("{text} UTC{}", at.with_timezone(&zone).format("%:z"))
    }
}

fn days(rule: &Recurrence) -> String {
    let (weekdays, dates): (BTreeSet<_>, BTreeSet<_>) =
        rule.picks.iter().copied().partition(Pick::is_weekday);
    let names = |picks: &BTreeSet<Pick>| list(picks.iter().copied().map(pick));
    let months = list(rule.months.iter().copied().map(month));
    let period = every(rule.every.into(), unit_name(rule.unit));

    let text = match (rule.unit, rule.every, dates.first()) {
        _ if rule.picks.is_empty() => period,
        (Unit::Week, 1, _) if weekdays == Pick::weekdays(0..5) => "every weekday".to_owned(),
        (Unit::Week, 1, _) => format!("every {}", names(&weekdays)),
        (Unit::Week, 2, _) => format!("every other {}", names(&weekdays)),
        (Unit::Year, _, Some(Pick::Date(date))) if rule.picks.len() == 1 => {
            return format!("{period} on {} of {months}", pick(Pick::Date(*date)));
        }
        (_, _, None) => format!("{period} on {}", names(&weekdays)),
        _ if weekdays.is_empty() => format!("{period} on {}", names(&dates)),
        _ => format!("{period} on {} and also every {}", names(&dates), names(&weekdays)),
    };
    match rule.unit {
        _ if rule.months.is_empty() => text,
        Unit::Year => format!("{text} in {months}"),
        _ => format!("{text} in {months} of each year"),
    }
}

fn times(times: &BTreeSet<NaiveTime>) -> String {
    let gaps: BTreeSet<_> = times.iter().zip(times.iter().skip(1)).map(|(a, b)| *b - *a).collect();
    if let (5.., 1, Some(gap), Some(first), Some(last)) =
        (times.len(), gaps.len(), gaps.first(), times.first(), times.last())
    {
        return format!("{} from {} to {}", step(gap.num_seconds()), clock(*first), clock(*last));
    }
    match grid(times) {
        Some((hours, minutes)) if times.len() > 12 => {
            let numbers = |set: BTreeSet<u32>| list(set.iter().map(u32::to_string));
            format!("at minutes {} of hours {}", numbers(minutes), numbers(hours))
        }
        _ => format!("at {}", list(times.iter().copied().map(clock))),
    }
}

/// The hours and the minutes, if the times are exactly all their combinations.
pub(super) fn grid(times: &BTreeSet<NaiveTime>) -> Option<(BTreeSet<u32>, BTreeSet<u32>)> {
    let hours: BTreeSet<_> = times.iter().map(Timelike::hour).collect();
    let minutes: BTreeSet<_> = times.iter().map(Timelike::minute).collect();
    let whole_minutes = times.iter().all(|time| time.second() == 0);
    (whole_minutes && hours.len() * minutes.len() == times.len()).then_some((hours, minutes))
}

fn bounds(rule: &Recurrence) -> String {
    let start = match rule.start {
        Some(start) if rule.times.first() == Some(&start.time()) => {
            format!(" starting {}", date(start))
        }
        Some(start) => format!(" starting {}", date_and_time(start)),
        None => String::new(),
    };
    match rule.end {
        Some(End::Until(until)) if seconds_of(until.time()) == DAY - 1 => {
            format!("{start} until {}", date(until))
        }
        Some(End::Until(until)) => format!("{start} until {}", date_and_time(until)),
        Some(End::Count(count)) => start + &repetitions(count),
        None => start,
    }
}

fn repetitions(count: u32) -> String {
    format!(", {count} time{}", if count == 1 { "" } else { "s" })
}

fn step(seconds: i64) -> String {
    match seconds {
        _ if seconds % HOUR == 0 => every(seconds / HOUR, "hour"),
        _ if seconds % MINUTE == 0 => every(seconds / MINUTE, "minute"),
        _ => every(seconds, "second"),
    }
}

fn every(count: i64, unit: &str) -> String {
    if count == 1 { format!("every {unit}") } else { format!("every {count} {unit}s") }
}

fn unit_name(unit: Unit) -> &'static str {
    match unit {
        Unit::Day => "day",
        Unit::Week => "week",
        Unit::Month => "month",
        Unit::Year => "year",
    }
}

fn pick(pick: Pick) -> String {
    match pick {
        Pick::Weekday(day) => weekday(day).to_owned(),
        Pick::Date(date) => format!("the {}", ordinal(date)),
        Pick::StrictDate(date) => format!("the {} (if there is one)", ordinal(date)),
        Pick::LastDay => "the last day".to_owned(),
        Pick::Nth { nth: LAST, weekday: day } => format!("the last {}", weekday(day)),
        Pick::Nth { nth, weekday: day } => format!("the {} {}", ordinal(nth), weekday(day)),
        Pick::FirstWorkday => "the first weekday".to_owned(),
        Pick::LastWorkday => "the last weekday".to_owned(),
    }
}

fn ordinal(number: u32) -> String {
    let suffix = match number {
        1 | 21 | 31 => "st",
        2 | 22 => "nd",
        3 | 23 => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

fn weekday(from_monday: u32) -> &'static str {
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
        [from_monday as usize % 7]
}

fn month(number: u32) -> String {
    let day = DateTime::UNIX_EPOCH.with_month(number);
    day.map(|day| day.format("%B").to_string()).unwrap_or_default()
}

fn date(local: NaiveDateTime) -> String {
    local.format("%a %-d %b %Y").to_string()
}

fn date_and_time(local: NaiveDateTime) -> String {
    format!("{} at {}", date(local), clock(local.time()))
}

fn clock(time: NaiveTime) -> String {
    time.format(if time.second() == 0 { "%-I:%M %p" } else { "%-I:%M:%S %p" }).to_string()
}

/// "London time".
pub fn zone_name(zone: Tz) -> String {
    let city = city(zone);
    // The sign in `Etc/GMT+5` is the reverse of the usual one.
    match (city.strip_prefix("GMT+"), city.strip_prefix("GMT-")) {
        (Some(hours), _) => format!("UTC-{hours}"),
        (_, Some(hours)) => format!("UTC+{hours}"),
        _ if city == "UTC" => city,
        _ => format!("{city} time"),
    }
}

/// As [`zone_name`], unless the grammar would read that as another zone.
fn exact_zone_name(zone: Tz) -> String {
    match find_zone(&city(zone)) == Some(zone) {
        true => zone_name(zone),
        false => format!("{} time", zone.name()),
    }
}

fn city(zone: Tz) -> String {
    zone.name().rsplit('/').next().unwrap_or_default().replace('_', " ")
}

fn list(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
