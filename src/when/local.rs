//! Wall clocks and instants. Every local time maps to exactly one instant, across clock changes.

use std::ops::RangeInclusive;

use chrono::{
    DateTime, Datelike, Days, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Offset,
    SubsecRound, TimeDelta, TimeZone, Timelike, Utc, Weekday,
};
use chrono_tz::Tz;

use super::draft::{Draft, Span};
use super::refusal::Reason;

/// The years that the zone database covers. They also bound every search for a date.
pub const YEARS: RangeInclusive<i32> = 1970..=2099;

pub const MINUTE: i64 = 60;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// The point of view from which a phrase is read.
#[derive(Clone, Copy)]
pub struct Frame {
    pub now: DateTime<Utc>,
    /// The person's own date, which "today" means even when the phrase names another zone.
    pub today: NaiveDate,
    /// Whether it is before 04:00 for the person, when "tomorrow" has not begun yet.
    pub small_hours: bool,
    pub zone: Tz,
    pub utc_offset: Option<FixedOffset>,
}

impl Frame {
    pub fn new(draft: &Draft, now: DateTime<Utc>, person: Tz) -> Result<Self, Reason> {
        within_years(now)?;
        let local = wall_clock(now, person);
        Ok(Self {
            now,
            today: local.date(),
            small_hours: local.hour() < 4,
            zone: draft.zone.unwrap_or(person),
            utc_offset: draft.utc_offset,
        })
    }

    /// The frame for a part of a phrase, such as its start, which may carry its own offset.
    pub fn for_part(&self, part: &Draft) -> Self {
        Self { utc_offset: part.utc_offset.or(self.utc_offset), ..*self }
    }

    pub fn local_now(&self) -> NaiveDateTime {
        match self.utc_offset {
            Some(offset) => self.now.naive_utc() + offset,
            None => wall_clock(self.now, self.zone),
        }
    }

    /// The instant `seconds` after the start of `day` on the wall clock.
    pub fn at(&self, day: NaiveDate, seconds: i64) -> DateTime<Utc> {
        let local = day.and_time(NaiveTime::MIN) + TimeDelta::seconds(seconds);
        match self.utc_offset {
            Some(offset) => (local - offset).and_utc(),
            None => instant(local, self.zone),
        }
    }

    /// Now, rounded up: schedules hold whole seconds, and "in 3 seconds" must not come early.
    pub fn next_second(&self) -> DateTime<Utc> {
        (self.now + TimeDelta::nanoseconds(999_999_999)).trunc_subsecs(0)
    }

    /// Moves by months and days on the wall clock, then by seconds of elapsed time.
    pub fn shift(&self, from: DateTime<Utc>, span: Span) -> Result<DateTime<Utc>, Reason> {
        let mut at = from;
        if span.has_days() {
            let local = wall_clock(from, self.zone);
            at = instant(span.shift_date(local.date())?.and_time(local.time()), self.zone);
        }
        let moved = at.checked_add_signed(TimeDelta::seconds(span.seconds));
        within_years(moved.ok_or(Reason::OutOfRange)?)
    }
}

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
