//! Lengths of time, and how they move a date.

use chrono::{Months, NaiveDate, TimeDelta};

use super::local::within_years;
use super::recurrence::Unit;
use super::refusal::Reason;

/// A length of time. Months and days count on the calendar, seconds as elapsed time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span {
    pub months: i64,
    pub days: i64,
    pub seconds: i64,
}

impl Span {
    pub fn of(count: i64, unit: Unit) -> Self {
        let none = Self::default();
        match unit {
            Unit::Day => Self { days: count, ..none },
            Unit::Week => Self { days: 7 * count, ..none },
            Unit::Month => Self { months: count, ..none },
            Unit::Year => Self { months: 12 * count, ..none },
        }
    }

    pub fn seconds(seconds: i64) -> Self {
        Self { seconds, ..Self::default() }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            months: self.months + other.months,
            days: self.days + other.days,
            seconds: self.seconds + other.seconds,
        }
    }

    pub fn reversed(self) -> Self {
        Self { months: -self.months, days: -self.days, seconds: -self.seconds }
    }

    pub fn has_days(self) -> bool {
        self.months != 0 || self.days != 0
    }

    pub fn shift_date(self, day: NaiveDate) -> Result<NaiveDate, Reason> {
        let months = Months::new(self.months.unsigned_abs().try_into().unwrap_or(u32::MAX));
        let moved = if self.months < 0 {
            day.checked_sub_months(months)
        } else {
            day.checked_add_months(months)
        };
        let moved = moved.and_then(|day| day.checked_add_signed(TimeDelta::try_days(self.days)?));
        within_years(moved.ok_or(Reason::OutOfRange)?)
    }
}
