//! A rule that repeats on the calendar, in local time. Every search ends by the last known year.

use std::collections::BTreeSet;

use chrono::{
    DateTime, Datelike, Days, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc, Weekday,
};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use super::local::{instant, monday_of, wall_clock};
use super::refusal::YEARS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Day,
    Week,
    Month,
    Year,
}

/// The largest `INTERVAL` of an RRULE. The grammar takes as many hours, to read such a rule back.
pub const MAX_INTERVAL: u32 = 100_000;

/// Stands for "last" where a pick counts within a month.
pub const LAST: u32 = 99;

/// A way to choose days. Weekdays count from Monday, which is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pick {
    Weekday(u32),
    /// That day of the month, or the last day of a shorter month.
    Date(u32),
    /// That day of the month, skipping shorter months as cron and RRULE do.
    StrictDate(u32),
    LastDay,
    /// The nth or [`LAST`] such weekday of the month.
    Nth {
        nth: u32,
        weekday: u32,
    },
    FirstWorkday,
    LastWorkday,
}

impl Pick {
    /// A date that skips the months that lack it.
    pub fn strict_date(date: u32) -> Self {
        if date > 28 { Self::StrictDate(date) } else { Self::Date(date) }
    }

    pub fn weekdays(days: impl IntoIterator<Item = u32>) -> BTreeSet<Self> {
        days.into_iter().map(Self::Weekday).collect()
    }

    pub fn is_weekday(&self) -> bool {
        matches!(self, Self::Weekday(_))
    }

    pub fn is_date(&self) -> bool {
        matches!(self, Self::Date(_) | Self::StrictDate(_) | Self::LastDay)
    }

    pub fn matches(self, day: NaiveDate) -> bool {
        let (date, length) = (day.day(), u32::from(day.num_days_in_month()));
        let this = day.weekday().num_days_from_monday();
        match self {
            Self::Weekday(weekday) => this == weekday,
            Self::Date(wanted) => date == wanted.min(length),
            Self::StrictDate(wanted) => date == wanted,
            Self::LastDay => date == length,
            Self::Nth { nth: LAST, weekday } => this == weekday && date + 7 > length,
            Self::Nth { nth, weekday } => this == weekday && date.div_ceil(7) == nth,
            Self::FirstWorkday => match day.weekday() {
                Weekday::Mon => date <= 3,
                _ => this < 5 && date == 1,
            },
            Self::LastWorkday => match day.weekday() {
                Weekday::Fri => date + 2 >= length,
                _ => this < 5 && date == length,
            },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum End {
    Until(NaiveDateTime),
    Count(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recurrence {
    pub every: u32,
    pub unit: Unit,
    /// A day is chosen if any of these matches it. Empty means every day.
    pub picks: BTreeSet<Pick>,
    /// Empty means every month.
    pub months: BTreeSet<u32>,
    pub times: BTreeSet<NaiveTime>,
    /// The first occurrence. It is kept only where it matters: for a late start, a phase or an end.
    pub start: Option<NaiveDateTime>,
    pub end: Option<End>,
}

impl Recurrence {
    pub fn next_after(&self, after: DateTime<Utc>, zone: Tz) -> Option<DateTime<Utc>> {
        let last = self.last();
        let first_on = |day: NaiveDate| {
            self.on(day, last).map(|local| instant(local, zone)).filter(|at| *at > after).min()
        };
        // A time moved by a gap can cross midnight, so neighbouring days are looked at too.
        let from = wall_clock(after, zone).date().pred_opt()?;
        let mut days = self.days(from).take_while(|day| last.is_none_or(|at| *day <= at.date()));
        let (day, at) = days.find_map(|day| Some((day, first_on(day)?)))?;
        let next_day = Some(day + Days::new(1)).filter(|day| self.falls_on(*day));
        Some(next_day.and_then(first_on).map_or(at, |other| other.min(at)))
    }

    /// The local occurrences from `floor` on, whatever the end.
    pub fn occurrences(&self, floor: NaiveDateTime) -> impl Iterator<Item = NaiveDateTime> {
        self.days(floor.date()).flat_map(|day| self.on(day, None)).filter(move |at| *at >= floor)
    }

    /// How many occurrences there are in all, if the rule ends.
    pub fn total(&self) -> Option<usize> {
        let until = match self.end? {
            End::Count(count) => return count.try_into().ok(),
            End::Until(until) => until,
        };
        let first = self.start?.date();
        let on = |day| {
            let whole = first < day && day < until.date();
            if whole { self.times.len() } else { self.on(day, Some(until)).count() }
        };
        Some(self.days(first).take_while(|day| *day <= until.date()).map(on).sum())
    }

    /// The least time between two occurrences on the wall clock.
    pub fn shortest_gap(&self) -> Option<TimeDelta> {
        let within_day = self.times.iter().zip(self.times.iter().skip(1)).map(|(a, b)| *b - *a);
        let day_length = *self.times.last()? - *self.times.first()?;
        // Enough days to meet every length of month with any set of picks.
        let days: Vec<_> = self.days(NaiveDate::MIN).take(400).collect();
        let across = days.iter().zip(days.iter().skip(1)).map(|(a, b)| *b - *a - day_length);
        within_day.chain(across).min()
    }

    fn last(&self) -> Option<NaiveDateTime> {
        match self.end? {
            End::Until(until) => Some(until),
            End::Count(count) => self.occurrences(self.start?).take(count as usize).last(),
        }
    }

    fn on(
        &self,
        day: NaiveDate,
        last: Option<NaiveDateTime>,
    ) -> impl Iterator<Item = NaiveDateTime> {
        self.times.iter().map(move |time| day.and_time(*time)).filter(move |at| {
            self.start.is_none_or(|start| *at >= start) && last.is_none_or(|last| *at <= last)
        })
    }

    fn days(&self, from: NaiveDate) -> impl Iterator<Item = NaiveDate> {
        let earliest = self.start.unwrap_or(DateTime::UNIX_EPOCH.naive_utc()).date();
        let days = from.max(earliest).iter_days();
        days.take_while(|day| day.year() <= *YEARS.end()).filter(|day| self.falls_on(*day))
    }

    fn falls_on(&self, day: NaiveDate) -> bool {
        (self.months.is_empty() || self.months.contains(&day.month()))
            && self.in_phase(day)
            && (self.picks.is_empty() || self.picks.iter().any(|pick| pick.matches(day)))
    }

    fn in_phase(&self, day: NaiveDate) -> bool {
        let Some(start) = self.start.filter(|_| self.every > 1) else { return true };
        let start = start.date();
        let years = i64::from(day.year() - start.year());
        let elapsed = match self.unit {
            Unit::Day => (day - start).num_days(),
            Unit::Week => (monday_of(day) - monday_of(start)).num_weeks(),
            Unit::Month => 12 * years + i64::from(day.month()) - i64::from(start.month()),
            Unit::Year => years,
        };
        elapsed % i64::from(self.every) == 0
    }
}
