//! The values that a sentence holds and that each locale writes in its own way.

use std::fmt;

use chrono::{DateTime, Month, NaiveDate, NaiveDateTime, NaiveTime, Timelike, Utc, Weekday};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use super::{formats::Formats, tag::Locale};
use crate::base::Money;

/// `Display` gives the plain English shown below, which models see and the time grammar reads.
/// Dates and times are on the reader's clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Formatted {
    /// "Mon 8 Mar, 5:00 PM"
    Moment(NaiveDateTime),
    /// "Mon 8 Mar 2027, 5:00 PM"
    MomentWithYear(NaiveDateTime),
    /// "Mon 8 Mar"
    Day(NaiveDate),
    /// "Mon 8 Mar 2027"
    DayWithYear(NaiveDate),
    /// "8 Mar 2027"
    Date(NaiveDate),
    /// "8 March"
    DayAndMonth(NaiveDate),
    /// "5:00 PM"
    Time(NaiveTime),
    /// "5:00:30 PM", or "5:00 PM" on the minute.
    ExactTime(NaiveTime),
    /// "Monday"
    Weekday(Weekday),
    /// "Mon"
    ShortWeekday(Weekday),
    /// "March"
    Month(Month),
    /// "1234". Not for years, codes or ids, as a locale groups the digits.
    Whole(i64),
    /// "$1.50"
    Dollars(Money),
    /// "80%", "41F", "20 mph"
    Measure(i64, Unit),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Percent,
    Celsius,
    Fahrenheit,
    KilometresPerHour,
    MilesPerHour,
}

impl Formatted {
    pub fn moment_with_year(at: DateTime<Utc>, zone: Tz) -> Self {
        Self::MomentWithYear(at.with_timezone(&zone).naive_local())
    }

    /// Of a hundred.
    pub fn percent(percent: f64) -> Self {
        Self::Measure(percent.round_ties_even() as i64, Unit::Percent)
    }

    /// With no degree sign, which would more than double the cost of an SMS. Nothing is converted:
    /// the units are the person's setting, in which the forecast already comes.
    pub fn temperature(degrees: f64, is_fahrenheit: bool) -> Self {
        let unit = if is_fahrenheit { Unit::Fahrenheit } else { Unit::Celsius };
        Self::Measure(degrees.round() as i64, unit)
    }

    pub fn speed(speed: f64, is_mph: bool) -> Self {
        let unit = if is_mph { Unit::MilesPerHour } else { Unit::KilometresPerHour };
        Self::Measure(speed.round_ties_even() as i64, unit)
    }

    pub fn in_locale(&self, locale: &Locale) -> String {
        self.written(Formats::of(locale))
    }

    fn written(self, formats: &Formats) -> String {
        let on = |pattern, day: NaiveDate| formats.fill(pattern, day.into());
        let at = |pattern, time| formats.fill(pattern, NaiveDate::default().and_time(time));
        match self {
            Self::Moment(local) => formats.fill(&formats.moment, local),
            Self::MomentWithYear(local) => formats.fill(&formats.moment_with_year, local),
            Self::Day(day) => on(&formats.day, day),
            Self::DayWithYear(day) => on(&formats.day_with_year, day),
            Self::Date(day) => on(&formats.date, day),
            Self::DayAndMonth(day) => on(&formats.day_and_month, day),
            Self::ExactTime(time) if time.second() > 0 => at(&formats.exact_time, time),
            Self::Time(time) | Self::ExactTime(time) => at(&formats.time, time),
            Self::Weekday(day) => formats.weekdays[day as usize].clone(),
            Self::ShortWeekday(day) => formats.short_weekdays[day as usize].clone(),
            Self::Month(month) => formats.months[month as usize].clone(),
            Self::Whole(number) => formats.number("#", &number.to_string()),
            Self::Dollars(money) => {
                formats.number(&formats.dollars, money.to_string().trim_start_matches('$'))
            }
            Self::Measure(number, unit) => {
                let pattern = match unit {
                    Unit::Percent => &formats.percent,
                    Unit::Celsius => &formats.celsius,
                    Unit::Fahrenheit => &formats.fahrenheit,
                    Unit::KilometresPerHour => &formats.kilometres_per_hour,
                    Unit::MilesPerHour => &formats.miles_per_hour,
                };
                formats.number(pattern, &number.to_string())
            }
        }
    }
}

impl fmt::Display for Formatted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written(Formats::plain()))
    }
}
