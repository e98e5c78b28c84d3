//! What a phrase said, before a clock gives it meaning. No part can be said twice in two ways.

use std::collections::BTreeSet;

use chrono::FixedOffset;
use chrono_tz::Tz;

use super::local::DAY;
use super::places::DateOrder;
use super::recurrence::{Pick, Unit};
use super::refusal::Reason;
use super::span::Span;
use super::time_of_day::{self, Clock, DayPart, Occasion, Stage, Time};

/// What an offset counts from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// "in an hour"
    Now,
    /// "an hour later": the time under discussion, or else now.
    Current,
    /// "a week from Friday", "an hour before noon": what the rest of the phrase names.
    Named,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NamedDay {
    /// Today, or so many days before it.
    Ago(u64),
    /// Tomorrow, or so many days after it.
    Tomorrow(u64),
}

pub const TODAY: NamedDay = NamedDay::Ago(0);

/// Declares the fields once, so that `merge` cannot forget one and silently drop what was said.
macro_rules! draft {
    (
        flags { $($(#[$flag_doc:meta])* $flag:ident,)* }
        slots { $($(#[$slot_doc:meta])* $slot:ident: $kind:ty,)* }
    ) => {
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Draft {
            $($(#[$flag_doc])* pub $flag: bool,)*
            $($(#[$slot_doc])* pub $slot: Option<$kind>,)*
        }

        impl Draft {
            /// Both drafts together, unless they disagree.
            pub fn merge(self, other: Self) -> Result<Self, Reason> {
                let disagree = $(
                    matches!((&self.$slot, &other.$slot), (Some(a), Some(b)) if a != b)
                )||*;
                if disagree { Err(Reason::Conflict) } else { Ok(self.over(other)) }
            }

            /// This draft, with what it leaves open taken from `other`.
            pub fn over(self, other: Self) -> Self {
                Self {
                    $($flag: self.$flag || other.$flag,)*
                    $($slot: self.$slot.or(other.$slot),)*
                }
            }
        }
    };
}

draft! {
    flags {
        repeats,
        /// "of the month"
        monthly,
        /// "of each year"
        yearly,
        /// "and also": weekdays add to the dates instead of confirming them.
        also,
        weekend,
    }
    slots {
        day: NamedDay,
        /// "next week" is `(Week, 1)`.
        shift: (Unit, i64),
        offset: (Span, Origin),
        /// The only days that an offset counts, as in "3 business days" or "the Friday before".
        counting: BTreeSet<Pick>,
        weekdays: BTreeSet<Pick>,
        /// Days within a month.
        dates: BTreeSet<Pick>,
        months: BTreeSet<u32>,
        year: i32,
        /// "03/04", until it is known which number is the month.
        numeric_date: (u32, u32),
        times: Vec<Time>,
        part: DayPart,
        /// "early", until it is known of which part of the day.
        stage: Stage,
        zone: Tz,
        utc_offset: FixedOffset,
        /// "every 2 weeks"
        period: (u32, Unit),
        /// "every 45 minutes", in seconds.
        step: i64,
        /// "from 9 to 5"
        window: (Clock, Clock),
        /// "twice a day"
        frequency: (usize, Unit),
        except: BTreeSet<Pick>,
        start: Box<Draft>,
        until: Box<Draft>,
        /// "for 2 weeks"
        lasting: Span,
        count: u32,
    }
}

impl Draft {
    pub fn repeating() -> Self {
        Self { repeats: true, ..Self::default() }
    }

    pub fn on_date(day: u32, month: u32, year: Option<i32>) -> Self {
        let (dates, months) = (Some([Pick::Date(day)].into()), Some([month].into()));
        Self { dates, months, year, ..Self::default() }
    }

    pub fn with_clocks(self, clocks: impl IntoIterator<Item = Clock>) -> Self {
        Self { times: Some(clocks.into_iter().map(Time::from).collect()), ..self }
    }

    pub fn clocks(&self) -> Result<Vec<Clock>, Reason> {
        time_of_day::clocks(self.times.as_deref(), self.part)
    }

    /// The one time of day that was said, if any.
    pub fn clock(&self) -> Result<Option<Clock>, Reason> {
        match self.clocks()?.as_slice() {
            [] => Ok(None),
            [clock] => Ok(Some(*clock)),
            _ => Err(Reason::Unclear(|| phrase!(time_hint_one_time))),
        }
    }

    /// The occasion that stands for the time of day, as in "tomorrow after lunch".
    pub fn occasion(&self) -> Option<Occasion> {
        match self.times.as_deref()? {
            [Time::Occasion(occasion)] => Some(*occasion),
            _ => None,
        }
    }

    /// Turns "30 minutes before 5" into the time of day 4:30, where there is no one day to count on.
    pub fn with_offset_in_clocks(self) -> Result<Self, Reason> {
        let Some((span, Origin::Named)) = self.offset.filter(|(span, _)| !span.has_days()) else {
            return Ok(self);
        };
        let moved = |clock: Clock| Clock { past: clock.past + span.seconds, ..clock };
        let clocks: Vec<_> = self.clocks()?.into_iter().map(moved).collect();
        if clocks.is_empty() || clocks.iter().any(|clock| !(0..DAY).contains(&clock.usual())) {
            return Err(Reason::Unclear(|| phrase!(time_hint_time_itself)));
        }
        Ok(Self { offset: None, part: None, ..self }.with_clocks(clocks))
    }

    pub fn has_time(&self) -> bool {
        self.has_time_of_day()
            || self.offset.is_some_and(|(span, _)| span.seconds != 0 || !span.has_days())
    }

    pub fn has_time_of_day(&self) -> bool {
        self.times.is_some() || self.part.is_some()
    }

    /// Whether a day is named, other than by an offset.
    pub fn has_day(&self) -> bool {
        self.day.is_some() || self.shift.is_some() || self.weekdays.is_some() || self.has_date()
    }

    pub fn has_date(&self) -> bool {
        self.dates.is_some() || self.months.is_some() || self.year.is_some()
    }

    pub fn has_end(&self) -> bool {
        self.until.is_some() || self.lasting.is_some() || self.count.is_some()
    }

    /// Whether anything was said that only a repeating schedule can honour.
    pub fn has_repeat_parts(&self) -> bool {
        self.repeats
            || self.also
            || self.has_end()
            || self.start.is_some()
            || self.window.is_some()
            || self.except.is_some()
    }

    /// Settles "03/04". Where only one reading is a date, the custom does not matter.
    pub fn with_date_order(mut self, order: Option<DateOrder>) -> Result<Self, Reason> {
        for part in [&mut self.start, &mut self.until].into_iter().flatten() {
            **part = std::mem::take(&mut **part).with_date_order(order)?;
        }
        let Some((a, b)) = self.numeric_date.take() else { return Ok(self) };
        let (day, month) = match order {
            _ if a > 12 || a == b => (a, b),
            _ if b > 12 => (b, a),
            Some(DateOrder::DayFirst) => (a, b),
            Some(DateOrder::MonthFirst) => (b, a),
            None => return Err(Reason::Unclear(|| phrase!(time_hint_month_as_word))),
        };
        self.merge(Self::on_date(day, month, None))
    }
}

/// The one member of a set that was given, refusing a list where a single thing is needed.
pub fn single<T: Copy>(set: &Option<BTreeSet<T>>) -> Result<Option<T>, Reason> {
    match set {
        Some(set) if set.len() > 1 => Err(Reason::Unclear(|| phrase!(time_hint_one_day))),
        _ => Ok(set.iter().flatten().next().copied()),
    }
}
