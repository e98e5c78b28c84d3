//! Which time of day "7", "7 tonight" or "morning" means, in seconds from the start of the day.
//!
//! A night runs past midnight, so a reading may exceed 24 hours.

use std::ops::Range;

use super::local::{DAY, HOUR};
use super::refusal::Reason;

/// The time of a day that was given none.
pub const DEFAULT: i64 = 9 * HOUR;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DayPart {
    Morning,
    Afternoon,
    Evening,
    Night,
}

impl DayPart {
    fn usual_hour(self) -> i64 {
        match self {
            Self::Morning => 9,
            Self::Afternoon => 14,
            Self::Evening => 18,
            Self::Night => 20,
        }
    }

    /// What a search of this part of the day covers.
    pub fn extent(self) -> Range<i64> {
        match self {
            Self::Morning => 0..12 * HOUR,
            Self::Afternoon => 12 * HOUR..18 * HOUR,
            Self::Evening | Self::Night => 17 * HOUR..DAY,
        }
    }
}

/// How far into a part of the day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Early,
    Middle,
    Late,
}

/// A loose time such as "after lunch": when it usually is, and what a search of it covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occasion {
    pub usual: i64,
    pub from: i64,
    pub until: i64,
}

impl Occasion {
    /// The 7 of "dinner at 7", unless no reading of it is near.
    pub fn refine(self, clock: Clock) -> Option<Clock> {
        let distance = |seconds: &i64| (seconds - self.usual).abs();
        let nearest = clock.readings().into_iter().min_by_key(distance)?;
        (distance(&nearest) <= 4 * HOUR).then(|| Clock::exactly(nearest))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub hour: i64,
    /// Seconds past the hour; negative for "quarter to".
    pub past: i64,
    /// Whether `hour` is on the 24-hour dial. If not, it is 1 to 12 and could be am or pm.
    pub certain: bool,
}

impl Clock {
    pub fn exactly(seconds: i64) -> Self {
        Self { hour: seconds / HOUR, past: seconds % HOUR, certain: true }
    }

    /// The reading without context: 1 to 6 is the afternoon, 7 to 11 the morning, 12 noon.
    pub fn usual(self) -> i64 {
        self.at_hour(if !self.certain && self.hour <= 6 { self.hour + 12 } else { self.hour })
    }

    /// Every possible reading, earliest first.
    pub fn readings(self) -> Vec<i64> {
        match self.hour {
            _ if self.certain => vec![self.usual()],
            12 => [0, 12, 24].map(|hour| self.at_hour(hour)).into(),
            hour => vec![self.at_hour(hour), self.at_hour(hour + 12)],
        }
    }

    /// The first reading after `start`, on that day or the next.
    pub fn first_after(self, start: i64) -> Option<i64> {
        let readings = self.readings().into_iter().flat_map(|at| [at, at + DAY]);
        readings.filter(|at| *at > start).min()
    }

    fn at_hour(self, hour: i64) -> i64 {
        hour * HOUR + self.past
    }

    fn during(self, part: DayPart) -> Result<i64, Reason> {
        let hour = match (part, self.certain, self.hour) {
            (DayPart::Morning, false, hour) => hour % 12,
            (DayPart::Afternoon, false, hour) => hour % 12 + 12,
            (DayPart::Evening, false, hour @ 4..) | (DayPart::Night, false, hour @ 5..) => {
                hour + 12
            }
            (DayPart::Night, false, hour @ ..=3) | (DayPart::Night, true, hour @ ..=5) => hour + 24,
            (DayPart::Morning, true, hour @ ..=11)
            | (DayPart::Afternoon, true, hour @ 12..)
            | (DayPart::Evening | DayPart::Night, true, hour @ 16..) => hour,
            _ => return Err(Reason::Conflict),
        };
        Ok(self.at_hour(hour))
    }
}

/// One time of day as it was said.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Time {
    Clock(Clock),
    Part(DayPart),
    ClockIn(Clock, DayPart),
    Occasion(Occasion),
}

impl From<Clock> for Time {
    fn from(clock: Clock) -> Self {
        Self::Clock(clock)
    }
}

/// The times that were said, with the part of the day applied. Empty if none were.
pub fn clocks(times: Option<&[Time]>, part: Option<DayPart>) -> Result<Vec<Clock>, Reason> {
    let of_part = |part: DayPart| Clock::exactly(part.usual_hour() * HOUR);
    let Some(times) = times else {
        return Ok(part.map(of_part).into_iter().collect());
    };
    let settle = |time: &Time| match (*time, part) {
        (Time::Clock(clock), None) => Ok(clock),
        (Time::Occasion(occasion), None) => Ok(Clock::exactly(occasion.usual)),
        (Time::Occasion(occasion), Some(part)) => {
            Clock::exactly(occasion.usual).during(part).map(Clock::exactly)
        }
        (Time::Part(part), None) => Ok(of_part(part)),
        (Time::Clock(clock), Some(part)) | (Time::ClockIn(clock, part), None) => {
            clock.during(part).map(Clock::exactly)
        }
        // "tonight at 7 in the evening"
        (Time::ClockIn(clock, own), Some(part)) if clock.during(own) == clock.during(part) => {
            clock.during(own).map(Clock::exactly)
        }
        _ => Err(Reason::Conflict),
    };
    times.iter().map(settle).collect()
}
