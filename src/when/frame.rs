//! The clock and the zone that give a phrase its meaning.

use chrono::{
    DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, SubsecRound, TimeDelta, Timelike,
    Utc,
};
use chrono_tz::Tz;

use super::draft::Draft;
use super::local::{instant, wall_clock, within_years};
use super::refusal::Reason;
use super::span::Span;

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
