//! Finds the starts that a recurrence rule gives within a range (RFC 5545, section 3.3.10).
//!
//! Only the periods in the range are looked at. A library that searches for the next start runs to
//! the year 10,000 for a rule that has none, such as every 30 February.

use std::collections::BTreeSet;

use chrono::{Datelike, Months, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Timelike, Weekday};
use chrono_tz::Tz;

use super::rule::{BadRule, Rule};

const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];

/// What one series may spend, in days examined and starts made. Only a rule with a `COUNT` has to
/// be followed from its first start.
pub struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(25_000)
    }
}

impl Budget {
    /// The usual budget, or `steps` if that is less.
    pub fn at_most(steps: usize) -> Self {
        Self(steps.min(Self::default().0))
    }

    pub fn left(&self) -> usize {
        self.0
    }

    fn spend(&mut self, steps: usize) -> Result<(), BadRule> {
        self.0 = self.0.checked_sub(steps).ok_or(BadRule)?;
        Ok(())
    }
}

/// The rule's starts from `from` to `to`, all on the series' own clock.
pub fn starts(
    rule: &Rule,
    first: NaiveDateTime,
    zone: Option<Tz>,
    (from, to): (NaiveDateTime, NaiveDateTime),
    budget: &mut Budget,
) -> Result<Vec<NaiveDateTime>, BadRule> {
    let last = rule.until(zone)?.map_or(to, |until| until.min(to));
    let pattern = Pattern::new(rule, first).ok_or(BadRule)?;
    if last < first.max(from) { Ok(Vec::new()) } else { pattern.starts(from, last, budget) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Frequency {
    Yearly,
    Monthly,
    Weekly,
    Daily,
    Hourly,
}

/// A rule together with its first start, which supplies what the rule leaves out. An empty list
/// admits everything, and a negative number counts from the end.
struct Pattern {
    first: NaiveDateTime,
    frequency: Frequency,
    interval: i64,
    count: Option<usize>,
    week_start: Weekday,
    months: BTreeSet<i32>,
    weeks: BTreeSet<i32>,
    year_days: BTreeSet<i32>,
    month_days: BTreeSet<i32>,
    /// Days from Monday, each with its place in the month or year, or 0 for any.
    weekdays: BTreeSet<(u32, i32)>,
    positions: BTreeSet<i32>,
    times: Vec<NaiveTime>,
}

impl Pattern {
    fn new(rule: &Rule, first: NaiveDateTime) -> Option<Self> {
        let frequency = match rule.part("FREQ")? {
            "YEARLY" => Frequency::Yearly,
            "MONTHLY" => Frequency::Monthly,
            "WEEKLY" => Frequency::Weekly,
            "DAILY" => Frequency::Daily,
            "HOURLY" => Frequency::Hourly,
            _ => return None,
        };
        let places = |name, most: i32| {
            list(rule, name, |text| {
                text.parse().ok().filter(|n| *n != 0 && (-most..=most).contains(n))
            })
        };
        let mut pattern = Self {
            first,
            frequency,
            interval: rule.part("INTERVAL").map_or(Ok(1), str::parse::<u16>).ok()?.into(),
            count: rule.part("COUNT").map(str::parse).transpose().ok()?,
            week_start: Weekday::try_from(weekday(rule.part("WKST").unwrap_or("MO"))?.0 as u8)
                .ok()?,
            months: places("BYMONTH", 12)?,
            weeks: places("BYWEEKNO", 53)?,
            year_days: places("BYYEARDAY", 366)?,
            month_days: places("BYMONTHDAY", 31)?,
            weekdays: list(rule, "BYDAY", weekday)?,
            positions: places("BYSETPOS", 366)?,
            times: times(rule, frequency, first.time())?,
        };
        if !matches!(frequency, Frequency::Yearly | Frequency::Monthly) {
            // A week has only one Tuesday, so apps read `2TU` as `TU` there.
            pattern.weekdays = pattern.weekdays.iter().map(|(day, _)| (*day, 0)).collect();
        }
        pattern.fill_in_from_first();
        (pattern.interval > 0).then_some(pattern)
    }

    fn fill_in_from_first(&mut self) {
        let day = self.first.date();
        if !(self.weeks.is_empty() && self.year_days.is_empty() && self.weekdays.is_empty()) {
            return;
        }
        // By the standard a yearly rule with only BYMONTHDAY is monthly. No calendar app agrees.
        if self.frequency == Frequency::Yearly && self.months.is_empty() {
            self.months.insert(day.month().cast_signed());
        }
        match self.frequency {
            _ if !self.month_days.is_empty() => false,
            Frequency::Yearly | Frequency::Monthly => {
                self.month_days.insert(day.day().cast_signed())
            }
            Frequency::Weekly => self.weekdays.insert((day.weekday().num_days_from_monday(), 0)),
            Frequency::Daily | Frequency::Hourly => false,
        };
    }

    /// The starts from `from` to `to`, both included.
    fn starts(
        &self,
        from: NaiveDateTime,
        to: NaiveDateTime,
        budget: &mut Budget,
    ) -> Result<Vec<NaiveDateTime>, BadRule> {
        let step = if self.frequency == Frequency::Hourly { 1 } else { self.interval };
        let passed = if self.count.is_some() { 0 } else { self.periods_until(from.date()).max(0) };
        let (mut starts, mut left) = (Vec::new(), self.count.unwrap_or(usize::MAX));
        for number in passed / step..=self.periods_until(to.date()) / step {
            let period = self.period(number * step, budget)?;
            for start in period.into_iter().filter(|start| *start >= self.first).take(left) {
                left -= 1;
                starts.extend((from..=to).contains(&start).then_some(start));
            }
            if left == 0 {
                break;
            }
        }
        Ok(starts)
    }

    /// How many years, months, weeks or days the period of `day` lies after the first.
    fn periods_until(&self, day: NaiveDate) -> i64 {
        let first = self.first.date();
        let years = i64::from(day.year() - first.year());
        match self.frequency {
            Frequency::Yearly => years,
            Frequency::Monthly => years * 12 + i64::from(day.month()) - i64::from(first.month()),
            Frequency::Weekly => (self.start_of_week(day) - self.start_of_week(first)).num_weeks(),
            Frequency::Daily | Frequency::Hourly => (day - first).num_days(),
        }
    }

    /// The starts in the period with this number, in order. Hours are taken a day at a time.
    fn period(&self, number: i64, budget: &mut Budget) -> Result<Vec<NaiveDateTime>, BadRule> {
        let mut days = self.days_of_period(number).ok_or(BadRule)?;
        budget.spend(days.len().max(1))?;
        days.retain(|day| self.admits(*day));
        budget.spend(days.len() * self.times.len())?;
        let starts = days.iter().flat_map(|day| self.times.iter().map(|time| day.and_time(*time)));
        if self.frequency != Frequency::Hourly {
            return Ok(self.at_positions(&starts.collect::<Vec<_>>()));
        }
        let hour = |at: &NaiveDateTime| at.and_utc().timestamp().div_euclid(3600);
        let due = starts.filter(|start| (hour(start) - hour(&self.first)) % self.interval == 0);
        let due: Vec<_> = due.collect();
        let hours = due.chunk_by(|one, other| hour(one) == hour(other));
        Ok(hours.flat_map(|starts| self.at_positions(starts)).collect())
    }

    fn days_of_period(&self, number: i64) -> Option<Vec<NaiveDate>> {
        let first = self.first.date();
        let run = |start: NaiveDate, days: usize| start.iter_days().take(days);
        let month = |start: NaiveDate| run(start, start.num_days_in_month().into());
        let months_on = |day: NaiveDate, months: i64| {
            day.with_day(1)?.checked_add_months(Months::new(months.try_into().ok()?))
        };
        Some(match self.frequency {
            Frequency::Yearly => {
                let january = months_on(first.with_ordinal(1)?, number * 12)?;
                let months = (0..12).filter_map(|months| months_on(january, months));
                months.filter(|it| admits(&self.months, it.month(), 12)).flat_map(month).collect()
            }
            Frequency::Monthly => month(months_on(first, number)?).collect(),
            Frequency::Weekly => {
                run(self.start_of_week(first) + TimeDelta::weeks(number), 7).collect()
            }
            Frequency::Daily | Frequency::Hourly => vec![first + TimeDelta::days(number)],
        })
    }

    fn admits(&self, day: NaiveDate) -> bool {
        let in_month = (day.day(), day.num_days_in_month().into());
        let in_year = (day.ordinal(), days_in_year(day));
        let is_named = |(place, length): (u32, u32)| {
            let [ahead, behind] =
                [place - 1, length - place].map(|days| days.cast_signed() / 7 + 1);
            let weekday = day.weekday().num_days_from_monday();
            [0, ahead, -behind].iter().any(|nth| self.weekdays.contains(&(weekday, *nth)))
        };
        let counts_in_year = self.frequency == Frequency::Yearly && self.months.is_empty();
        admits(&self.months, day.month(), 12)
            && admits(&self.month_days, in_month.0, in_month.1)
            && admits(&self.year_days, in_year.0, in_year.1)
            && (self.weekdays.is_empty()
                || is_named(if counts_in_year { in_year } else { in_month }))
            && (self.weeks.is_empty() || self.admits_week(day))
    }

    /// A week belongs to the year that has its fourth day.
    fn admits_week(&self, day: NaiveDate) -> bool {
        let middle = self.start_of_week(day) + TimeDelta::days(3);
        let week = middle.ordinal0() / 7 + 1;
        admits(&self.weeks, week, week + (days_in_year(middle) - middle.ordinal()) / 7)
    }

    fn at_positions(&self, starts: &[NaiveDateTime]) -> Vec<NaiveDateTime> {
        let length = u32::try_from(starts.len()).unwrap_or(u32::MAX);
        let kept = (1..).zip(starts).filter(|(place, _)| admits(&self.positions, *place, length));
        kept.map(|(_, start)| *start).collect()
    }

    fn start_of_week(&self, day: NaiveDate) -> NaiveDate {
        day.week(self.week_start).first_day()
    }
}

/// Whether `list` admits this `place` among so many, counted from either end.
fn admits(list: &BTreeSet<i32>, place: u32, length: u32) -> bool {
    let (place, length) = (place.cast_signed(), length.cast_signed());
    list.is_empty() || list.contains(&place) || list.contains(&(place - length - 1))
}

fn days_in_year(day: NaiveDate) -> u32 {
    365 + u32::from(day.leap_year())
}

/// The values of one part of the rule. `None` if any cannot be read.
fn list<T: Ord>(rule: &Rule, name: &str, read: impl Fn(&str) -> Option<T>) -> Option<BTreeSet<T>> {
    let values = rule.part(name).unwrap_or_default().split(',').map(str::trim);
    values.filter(|value| !value.is_empty()).map(read).collect()
}

/// Reads `TU` or `-1SU`.
fn weekday(text: &str) -> Option<(u32, i32)> {
    let (place, name) = text.split_at_checked(text.len().checked_sub(2)?)?;
    let (day, _) = (0..).zip(WEEKDAYS).find(|(_, known)| *known == name)?;
    Some((day, if place.is_empty() { 0 } else { place.parse().ok()? }))
}

/// The times of day, in order. [`Rule`] allows only a few.
fn times(rule: &Rule, frequency: Frequency, first: NaiveTime) -> Option<Vec<NaiveTime>> {
    let values = |name, usual: BTreeSet<u32>| {
        let given = list(rule, name, |text| text.parse().ok())?;
        Some(if given.is_empty() { usual } else { given })
    };
    let hours = if frequency == Frequency::Hourly { 0..=23 } else { first.hour()..=first.hour() };
    let minutes = values("BYMINUTE", [first.minute()].into())?;
    let seconds = values("BYSECOND", [first.second()].into())?;
    let mut times = Vec::new();
    for hour in values("BYHOUR", hours.collect())? {
        for (&minute, &second) in minutes.iter().flat_map(|it| seconds.iter().map(move |s| (it, s)))
        {
            times.push(NaiveTime::from_hms_opt(hour, minute, second)?);
        }
    }
    Some(times)
}
