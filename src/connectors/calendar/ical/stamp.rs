//! Dates, times and lengths as iCalendar writes them.

use std::fmt;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};

use super::document::Line;

const DATE: &str = "%Y%m%d";
const DATE_TIME: &str = "%Y%m%dT%H%M%S";
/// Every stamp in a list holds a copy of its zone's name.
const MAX_TZID_BYTES: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Form {
    Date,
    /// The same clock time wherever the person is.
    Floating,
    Utc,
    /// In the zone with this `TZID`.
    Zoned(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stamp {
    /// Midnight for a date.
    pub local: NaiveDateTime,
    pub form: Form,
}

impl Stamp {
    pub fn utc(moment: DateTime<Utc>) -> Self {
        Self { local: moment.naive_utc(), form: Form::Utc }
    }

    pub fn parse(text: &str, tzid: Option<&str>) -> Option<Self> {
        let (text, tzid) = (text.trim(), tzid.filter(|tzid| tzid.len() <= MAX_TZID_BYTES));
        let time = |text| NaiveDateTime::parse_from_str(text, DATE_TIME).ok();
        let (local, form) = if let Ok(day) = NaiveDate::parse_from_str(text, DATE) {
            (day.and_time(NaiveTime::MIN), Form::Date)
        } else if let Some(text) = text.strip_suffix('Z') {
            (time(text)?, Form::Utc)
        } else {
            (time(text)?, tzid.map_or(Form::Floating, |tzid| Form::Zoned(tzid.to_owned())))
        };
        // Far inside chrono's range, so that adding any `Length` is safe.
        (1..=9999).contains(&local.year()).then_some(Self { local, form })
    }

    pub fn of(line: &Line) -> Option<Self> {
        Self::parse(&line.value, line.parameter("TZID"))
    }

    /// The values of a list such as `EXDATE`, each with the end of its period if it has one.
    pub fn list(line: &Line) -> impl Iterator<Item = (Self, Option<&str>)> {
        let tzid = line.parameter("TZID");
        line.value.split(',').filter_map(move |value| {
            let (start, end) = value.split_once('/').map_or((value, None), |(a, b)| (a, Some(b)));
            Some((Self::parse(start, tzid)?, end))
        })
    }

    /// Another time, written in the same form.
    pub fn at(&self, local: NaiveDateTime) -> Self {
        Self { local, form: self.form.clone() }
    }

    pub fn line(&self, name: &str) -> Line {
        let line = Line::new(name, self.to_string());
        match &self.form {
            Form::Date => line.with("VALUE=DATE"),
            Form::Zoned(id) if id.contains([':', ';', ',']) => line.with(format!("TZID=\"{id}\"")),
            Form::Zoned(id) => line.with(format!("TZID={id}")),
            Form::Floating | Form::Utc => line,
        }
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.form {
            Form::Date => write!(f, "{}", self.local.format(DATE)),
            Form::Utc => write!(f, "{}Z", self.local.format(DATE_TIME)),
            Form::Floating | Form::Zoned(_) => write!(f, "{}", self.local.format(DATE_TIME)),
        }
    }
}

/// How long an event lasts. Days follow the clock through its changes; `exact` does not.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Length {
    pub days: TimeDelta,
    pub exact: TimeDelta,
}

impl Length {
    pub fn exactly(exact: TimeDelta) -> Self {
        Self { days: TimeDelta::zero(), exact: exact.max(TimeDelta::zero()) }
    }

    /// Reads a duration such as `P1DT2H`. One that is negative or over 1,000 years is refused.
    pub fn parse(text: &str) -> Option<Self> {
        let units = text.trim().trim_start_matches('+').strip_prefix('P')?;
        let mut length = Self::default();
        for piece in units.replace('T', "").split_inclusive(char::is_alphabetic) {
            let unit = piece.chars().last()?;
            let number = i64::from(piece.strip_suffix(unit)?.parse::<u32>().ok()?);
            match unit {
                'W' => length.days += TimeDelta::weeks(number),
                'D' => length.days += TimeDelta::days(number),
                'H' => length.exact += TimeDelta::hours(number),
                'M' => length.exact += TimeDelta::minutes(number),
                'S' => length.exact += TimeDelta::seconds(number),
                _ => return None,
            }
            if length.total() > TimeDelta::days(365_000) {
                return None;
            }
        }
        Some(length)
    }

    pub fn total(&self) -> TimeDelta {
        self.days + self.exact
    }
}
