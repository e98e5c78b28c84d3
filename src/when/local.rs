//! Wall clocks and instants. Every local time maps to exactly one instant, across clock changes.

use chrono::{
    DateTime, Datelike, Days, NaiveDate, NaiveDateTime, NaiveTime, Offset, TimeDelta, TimeZone,
    Timelike, Utc, Weekday,
};
use chrono_tz::Tz;

use super::refusal::{Reason, YEARS};

pub const MINUTE: i64 = 60;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

pub fn within_years<T: Datelike>(date: T) -> Result<T, Reason> {
    if YEARS.contains(&date.year()) { Ok(date) } else { Err(Reason::OutOfRange) }
}

pub fn wall_clock(at: DateTime<Utc>, zone: Tz) -> NaiveDateTime {
    at.with_timezone(&zone).naive_local()
}

/// A time that occurs twice is the first of the two. A skipped one moves forward by the gap.
pub fn instant(local: NaiveDateTime, zone: Tz) -> DateTime<Utc> {
    match zone.from_local_datetime(&local).earliest() {
        Some(at) => at.to_utc(),
        None => {
            let before_gap = zone.offset_from_utc_datetime(&(local - Days::new(1))).fix();
            (local - before_gap).and_utc()
        }
    }
}

/// When `day` begins. Some zones skip 00:00 when their clocks change.
pub fn midnight(day: NaiveDate, zone: Tz) -> DateTime<Utc> {
    instant(day.and_time(NaiveTime::MIN), zone)
}

pub fn monday_of(day: NaiveDate) -> NaiveDate {
    day.week(Weekday::Mon).first_day()
}

pub fn first_of_month(day: NaiveDate) -> NaiveDate {
    day - Days::new(day.day0().into())
}

pub fn seconds_of(time: NaiveTime) -> i64 {
    time.num_seconds_from_midnight().into()
}

/// Wraps past midnight.
pub fn time_from(seconds: i64) -> NaiveTime {
    NaiveTime::MIN + TimeDelta::seconds(seconds)
}
