//! The one instant that a phrase without a repeat means.

use std::iter::successors;

use chrono::{DateTime, Datelike, Days, NaiveDate, Utc};

use super::draft::{Draft, NamedDay, Origin, Span, TODAY, single};
use super::local::{DAY, Frame, HOUR, first_of_month, monday_of, within_years};
use super::recurrence::{LAST, Pick, Unit};
use super::refusal::Reason;
use super::time_of_day::{self, Clock, DEFAULT};

/// Which way to look for a day that could be past or future, such as "Friday" or "5 March".
#[derive(Clone, Copy, PartialEq)]
pub enum Lean {
    Ahead,
    Behind,
    /// Ahead, except that a date in a named month is the nearest such date.
    Near,
}

/// The first reading that is still ahead, or else the plainest one.
pub fn instant(draft: &Draft, frame: &Frame) -> Result<DateTime<Utc>, Reason> {
    if draft.has_repeat_parts() {
        return Err(Reason::Unclear("give a single time, or say how often with \"every\""));
    }
    let clock = time_of_day::clock(draft)?;
    match draft.offset {
        Some((span, origin))
            if origin != Origin::NamedDay && !draft.has_day() && clock.is_none() =>
        {
            return frame.shift(
                if span == Span::default() { frame.now } else { frame.next_second() },
                span,
            );
        }
        None if clock.is_none() && !draft.has_day() => return Err(Reason::WHICH_DAY),
        _ => {}
    }

    let clock = clock.unwrap_or(Clock::exactly(DEFAULT));
    let mut days = days(draft, frame, Lean::Ahead)?;
    let is_tonight = draft.day == Some(TODAY) || !draft.has_day();
    if is_tonight && draft.offset.is_none() && clock.usual() >= DAY {
        // Said just after midnight, "tonight at 1" belongs to the night that began yesterday.
        days.splice(0..0, days.first().and_then(NaiveDate::pred_opt));
    }

    // Only for today can a bare 7 to 11 be the evening; "Monday" and "tomorrow" are other days.
    let may_be_evening = !clock.certain
        && (7..=11).contains(&clock.hour)
        && !matches!(draft.day, Some(NamedDay::Tomorrow(_)))
        && (draft.weekdays.is_none() || draft.has_date());
    let mut readings = Vec::new();
    for day in days {
        readings.push(frame.at(day, clock.usual()));
        if may_be_evening && day == frame.local_now().date() {
            readings.push(frame.at(day, clock.usual() + 12 * HOUR));
        }
    }
    let ahead = readings.iter().find(|at| **at > frame.now);
    within_years(*ahead.or(readings.first()).ok_or(Reason::NoSuchDate)?)
}

/// The likeliest day that a draft names.
pub fn day(draft: &Draft, frame: &Frame, lean: Lean) -> Result<NaiveDate, Reason> {
    days(draft, frame, lean)?.first().copied().ok_or(Reason::NoSuchDate)
}

/// The days that a draft could mean. Later ones serve when the time has passed on the first.
fn days(draft: &Draft, frame: &Frame, lean: Lean) -> Result<Vec<NaiveDate>, Reason> {
    let Some((span, origin)) = draft.offset else { return named_days(draft, frame, lean) };
    if span.seconds != 0 || !span.has_days() {
        return Err(Reason::Conflict);
    }
    if origin == Origin::NamedDay {
        let from = named_days(draft, frame, lean)?.first().copied().ok_or(Reason::NoSuchDate)?;
        return Ok(vec![span.shift_date(from)?]);
    }
    let day = span.shift_date(frame.today)?;
    let whole_weeks = span.months == 0 && span.days % 7 == 0;
    match single(&draft.weekdays)? {
        _ if draft.day.is_some() || draft.shift.is_some() || draft.has_date() => {
            Err(Reason::Conflict)
        }
        // "in two weeks on Friday"
        Some(weekday) if whole_weeks => Ok(matching(weekday, monday_of(day), 7)),
        Some(weekday) if !weekday.matches(day) => Err(Reason::Conflict),
        _ => Ok(vec![day]),
    }
}

fn named_days(draft: &Draft, frame: &Frame, lean: Lean) -> Result<Vec<NaiveDate>, Reason> {
    let today = frame.today;
    let weekday = single(&draft.weekdays)?;
    if let Some(named) = draft.day {
        let days = relative_days(named, frame);
        let plain = Draft { day: None, ..draft.clone() };
        // "tomorrow, Tuesday 9 March" is accepted when its parts agree.
        return match days.first() {
            _ if !plain.has_day() => Ok(days),
            Some(first) if named_days(&plain, frame, Lean::Near)?.contains(first) => {
                Ok(vec![*first])
            }
            _ => Err(Reason::Conflict),
        };
    }
    if draft.has_date() {
        return dated_days(draft, weekday, today, lean);
    }
    Ok(match (draft.shift, weekday) {
        (Some((Unit::Week, weeks)), _) if weeks != 0 || weekday.is_some() => {
            let monday = Span::of(weeks, Unit::Week).shift_date(monday_of(today))?;
            matching(weekday.unwrap_or(Pick::Weekday(0)), monday, 7)
        }
        (Some(_), _) => return Err(Reason::WHICH_DAY),
        (None, Some(weekday)) if lean == Lean::Behind => matching(weekday, today - Days::new(6), 7),
        (None, Some(_)) if draft.weekend => {
            let saturday = monday_of(today) + Days::new(5);
            [0, 1, 7].map(|days| saturday + Days::new(days)).into()
        }
        (None, Some(weekday)) => matching(weekday, today, 8),
        (None, None) => frame.local_now().date().iter_days().take(2).collect(),
    })
}

fn relative_days(named: NamedDay, frame: &Frame) -> Vec<NaiveDate> {
    match named {
        NamedDay::Ago(days) => vec![frame.today - Days::new(days)],
        NamedDay::Tomorrow(further) => {
            let day = frame.today + Days::new(further + u64::from(!frame.small_hours));
            day.iter_days().take(2).collect()
        }
    }
}

fn dated_days(
    draft: &Draft,
    weekday: Option<Pick>,
    today: NaiveDate,
    lean: Lean,
) -> Result<Vec<NaiveDate>, Reason> {
    let month = single(&draft.months)?;
    let pick = match single(&draft.dates)?.ok_or(Reason::WHICH_DAY)? {
        Pick::Date(date) => Pick::StrictDate(date),
        pick => pick,
    };
    let of_year = |year| NaiveDate::from_ymd_opt(year, month?, 1);
    let first = match (draft.shift, draft.year, month) {
        (Some((Unit::Month, months)), None, None) => {
            Some(Span::of(months, Unit::Month).shift_date(first_of_month(today))?)
        }
        (Some((Unit::Year, years)), None, Some(_)) => of_year(today.year() + years as i32),
        (None, Some(year), Some(_)) => of_year(year),
        (None, None, _) => return undated_days(pick, month, weekday, today, lean),
        _ => return Err(Reason::Conflict),
    };
    let first = within_years(first.ok_or(Reason::NoSuchDate)?)?;
    let days = matching(pick, first, first.num_days_in_month().into());
    match (days.first(), weekday) {
        (Some(day), Some(weekday)) if !weekday.matches(*day) => Err(Reason::Conflict),
        _ => Ok(days),
    }
}

/// A date without its year, and perhaps without its month.
fn undated_days(
    pick: Pick,
    month: Option<u32>,
    weekday: Option<Pick>,
    today: NaiveDate,
    lean: Lean,
) -> Result<Vec<NaiveDate>, Reason> {
    match (pick, month, weekday) {
        // With no month in sight, "last Friday" is the one just gone.
        (Pick::Nth { nth: LAST, weekday }, None, None) => {
            return Ok(matching(Pick::Weekday(weekday), today - Days::new(7), 7));
        }
        (Pick::StrictDate(_) | Pick::LastDay, ..) | (_, Some(_), _) => {}
        _ => return Err(Reason::Unclear("say which month")),
    }
    // Far enough to find a 29 February.
    const SEARCH: usize = 4 * 366;
    let fits =
        |day: &NaiveDate| month.is_none_or(|month| day.month() == month) && pick.matches(*day);
    let mut ahead = today.iter_days().take(SEARCH).filter(fits);
    let next = ahead.next().ok_or(Reason::NoSuchDate)?;
    let previous = successors(Some(today), NaiveDate::pred_opt)
        .take(SEARCH)
        .find(fits)
        .ok_or(Reason::NoSuchDate)?;

    let look_back = match lean {
        Lean::Ahead => false,
        Lean::Behind => true,
        Lean::Near => month.is_some() && today - previous < next - today,
    };
    let both = if look_back { [previous, next] } else { [next, previous] };
    Ok(match weekday {
        Some(weekday) => {
            // A wrong weekday often fits last year's date, which nobody looking ahead means.
            let is_meant =
                |day: &NaiveDate| lean == Lean::Behind || (today - *day).num_days() <= 183;
            let day = both.into_iter().filter(is_meant).find(|day| weekday.matches(*day));
            vec![day.ok_or(Reason::Conflict)?]
        }
        None if look_back => vec![previous],
        // Today's date with a time that has passed is a slip more often than a year's notice.
        None if month.is_some() => vec![next],
        None => [next].into_iter().chain(ahead.next()).collect(),
    })
}

fn matching(pick: Pick, from: NaiveDate, days: usize) -> Vec<NaiveDate> {
    from.iter_days().take(days).filter(|day| pick.matches(*day)).collect()
}
