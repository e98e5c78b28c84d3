//! Stretches of time for searches. A range includes its start, excludes its end and is never empty.

use std::ops::{Range, RangeInclusive};

use chrono::{DateTime, Datelike, Days, NaiveDate, Utc};
use chrono_tz::Tz;

use super::draft::{Draft, single};
use super::frame::Frame;
use super::grammar::{self, Stretch};
use super::local::{DAY, HOUR, first_of_month, monday_of, wall_clock, within_years};
use super::once::{self, Lean};
use super::read::read;
use super::recurrence::{Pick, Unit};
use super::refusal::{Reason, Refusal};
use super::span::Span;
use super::time_of_day::{Clock, Time};

type Instants = Range<DateTime<Utc>>;

/// Reads a stretch of time. A bare weekday is the coming one, as suits a calendar.
pub fn range(phrase: &str, now: DateTime<Utc>, zone: Tz) -> Result<Instants, Refusal> {
    Search { now, zone, lean: Lean::Near }.read(phrase).map_err(Refusal::of_range)
}

/// As [`range`], but a bare weekday or date is the latest one, as suits a mailbox.
pub fn past_range(phrase: &str, now: DateTime<Utc>, zone: Tz) -> Result<Instants, Refusal> {
    Search { now, zone, lean: Lean::Behind }.read(phrase).map_err(Refusal::of_range)
}

#[derive(Clone, Copy)]
struct Search {
    now: DateTime<Utc>,
    zone: Tz,
    lean: Lean,
}

impl Search {
    fn read(self, phrase: &str) -> Result<Instants, Reason> {
        let text = grammar::normalise(phrase)?;
        let frame = Frame::new(&Draft::default(), self.now, self.zone)?;
        let year = Span::of(1, Unit::Year);
        let range = match grammar::stretch(&text) {
            Stretch::Last(span) => frame.shift(self.now, span.reversed())?..self.now,
            Stretch::Next(span) => self.now..frame.shift(self.now, span)?,
            Stretch::Since(text) => Self { lean: Lean::Behind, ..self }.one(text)?.start..self.now,
            Stretch::After(text) => {
                let from = self.edge(text)?;
                from..frame.shift(from.max(self.now), year)?
            }
            Stretch::Before(text) => match self.one(text)?.start {
                end if end > self.now && self.lean != Lean::Behind => self.now..end,
                end => DateTime::UNIX_EPOCH..end,
            },
            Stretch::Until(text) => self.now..self.edge(text)?,
            Stretch::Plain(text) => self.one(text).or_else(|reason| {
                let mut pairs =
                    grammar::splits(text).filter_map(|(from, to)| self.pair(from, to).ok());
                pairs.next().ok_or(reason)
            })?,
        };
        if range.is_empty() { Err(Reason::BACKWARDS) } else { Ok(range) }
    }

    fn one(self, text: &str) -> Result<Instants, Reason> {
        let mut draft = read(text, self.zone)?;
        let Some((first, last)) = draft.window.take() else { return self.extent(&draft, None) };
        let (first, last) = closest_pair(first, last);
        let at =
            |clock| self.extent(&draft.clone().merge(Draft::default().with_clocks([clock]))?, None);
        Ok(at(first)?.start..at(last)?.start)
    }

    fn edge(self, text: &str) -> Result<DateTime<Utc>, Reason> {
        self.end_of(&read(text, self.zone)?, None)
    }

    /// A day is included to its end, but "to 5pm" stops at 5pm.
    fn end_of(self, draft: &Draft, from: Option<NaiveDate>) -> Result<DateTime<Utc>, Reason> {
        let extent = self.extent(draft, from)?;
        let is_point = draft.times.is_some() || (draft.has_time() && draft.part.is_none());
        Ok(if is_point { extent.start } else { extent.end })
    }

    fn pair(self, from: &str, to: &str) -> Result<Instants, Reason> {
        let side = |text: &str, other: &str| match read(other, self.zone) {
            // In "5 to 9 March" the bare number is a date, not an hour.
            Ok(other)
                if other.dates.is_some() && !other.has_time() && text.parse::<u8>().is_ok() =>
            {
                let own = read(&format!("the {text}"), self.zone)?;
                Ok(Draft { months: other.months, year: other.year, ..own })
            }
            _ => read(text, self.zone),
        };
        let (mut from, mut to) = (side(from, to)?, side(to, from)?);
        (from.zone, to.zone) = (from.zone.or(to.zone), to.zone.or(from.zone));
        let is_clock_only = |draft: &Draft| !draft.has_day() && draft.offset.is_none();
        let same_day = is_clock_only(&from) || is_clock_only(&to);
        if is_clock_only(&from) && to.times.is_some() {
            from = from.over(Draft { part: None, ..to.clone() });
        }
        if let (Some(first), Some(last)) = (from.clock()?, to.clock()?)
            && same_day
        {
            let (first, last) = closest_pair(first, last);
            (from.times, from.part) = (Some(vec![Time::from(first)]), None);
            (to.times, to.part) = (Some(vec![Time::from(last)]), None);
        }
        let start = self.extent(&from, None)?.start;
        let first_day = wall_clock(start, from.zone.unwrap_or(self.zone)).date();
        Ok(start..self.end_of(&to, Some(first_day))?)
    }

    /// All the time that a draft names. An end that is open to choice follows the day `from`.
    fn extent(self, draft: &Draft, from: Option<NaiveDate>) -> Result<Instants, Reason> {
        if draft.has_repeat_parts() {
            return Err(Reason::Conflict);
        }
        let mut frame = Frame::new(draft, self.now, self.zone)?;
        let mut lean = self.lean;
        let is_relative = draft.day.is_some() || draft.shift.is_some() || draft.offset.is_some();
        if let Some(from) = from.filter(|_| !is_relative) {
            (frame.today, lean) = (from, Lean::Ahead);
        }
        let counts_time = draft.offset.is_some_and(|(span, _)| span.seconds != 0);
        if counts_time || (draft.has_time() && !draft.has_time_of_day()) {
            let at = once::instant(draft, &frame)?;
            return Ok(at..frame.shift(at, Span::seconds(HOUR))?);
        }
        let days = match draft.has_day() || draft.offset.is_some() {
            true => days(draft, &frame, lean)?,
            false if draft.has_time_of_day() => frame.today..=frame.today,
            false => return Err(Reason::WHICH_DAY),
        };
        let seconds = match (&draft.times, draft.part) {
            _ if draft.has_time_of_day() && days.start() != days.end() => {
                return Err(Reason::Conflict);
            }
            (None, Some(part)) => part.extent(),
            _ => match (draft.clock()?, draft.occasion()) {
                (None, _) => 0..DAY,
                (Some(_), Some(occasion)) => occasion.from..occasion.until,
                (Some(clock), None) => clock.usual()..clock.usual() + HOUR,
            },
        };
        Ok(frame.at(*days.start(), seconds.start)..frame.at(*days.end(), seconds.end))
    }
}

/// Reads "9 to 11pm" as two hours, "9 to 5" as a working day and "10pm to 2" as a night.
fn closest_pair(first: Clock, last: Clock) -> (Clock, Clock) {
    let before_last = first.readings().into_iter().rfind(|start| *start < last.usual());
    let start = before_last.filter(|_| last.certain).unwrap_or(first.usual());
    let end = last.first_after(start).unwrap_or(start);
    (Clock::exactly(start), Clock::exactly(end))
}

/// The days that a draft covers: one, a weekend, or a whole week, month or year.
pub(super) fn days(
    draft: &Draft,
    frame: &Frame,
    lean: Lean,
) -> Result<RangeInclusive<NaiveDate>, Reason> {
    let today = frame.today;
    let narrow = draft.day.is_some() || draft.weekdays.is_some() || draft.dates.is_some();
    let (first, unit) = match (draft.shift, single(&draft.months)?, draft.year) {
        _ if narrow || draft.offset.is_some() => {
            let day = once::day(draft, frame, lean)?;
            return Ok(day..=day + Days::new(draft.weekend.into()));
        }
        (_, Some(_), _) => {
            // The month in progress counts as the coming one.
            let frame = Frame { today: first_of_month(today), ..*frame };
            let first = Draft { dates: Some([Pick::Date(1)].into()), ..draft.clone() };
            (once::day(&first, &frame, lean)?, Unit::Month)
        }
        (Some((unit, count)), None, None) => {
            let current = match unit {
                Unit::Day => today,
                Unit::Week => monday_of(today),
                Unit::Month => first_of_month(today),
                Unit::Year => today - Days::new(today.ordinal0().into()),
            };
            (Span::of(count, unit).shift_date(current)?, unit)
        }
        (None, None, Some(year)) => {
            (within_years(NaiveDate::from_yo_opt(year, 1).ok_or(Reason::OutOfRange)?)?, Unit::Year)
        }
        _ => return Err(Reason::Conflict),
    };
    Ok(first..=Span::of(1, unit).plus(Span::of(-1, Unit::Day)).shift_date(first)?)
}
