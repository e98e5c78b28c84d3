//! Days: "tmrw", "next thurs", "on 5 March", "the last Friday of the month".

use std::collections::BTreeSet;

use winnow::Parser;
use winnow::combinator::alt;

use super::dates::{date, day_number, iso, month_list, weekday, year_alone};
use super::words::{
    Parsed, ahead, attempt, digits, lookup, ordinal, reject, require, skip, starts_with, word,
};
use super::{clock, occasions, spans};
use crate::when::draft::{Draft, NamedDay, TODAY};
use crate::when::local::DAY;
use crate::when::recurrence::{LAST, Pick, Unit};
use crate::when::time_of_day::Clock;

pub const WORKDAY: &str = "weekday|wkday|week day|workday|work day|working day|business day";

pub fn clause(input: &mut &str) -> Parsed<Draft> {
    if let Some(draft) = attempt(input, end_of).or_else(|| attempt(input, start_of)) {
        return Ok(draft);
    }
    if starts_with(input, "later today at") {
        skip(input, "later");
    }
    let on = skip(input, "on") || (starts_with(input, "over the weekend") && skip(input, "over"));
    let within = !on && word("for|by|of|in").parse_next(input) == Ok("in");
    let definite = skip(input, "the");
    // "in the sun" is not Sunday.
    require(!((within || definite) && ahead(input, weekday)))?;
    // "first thing" is a time of day, not the first of a month.
    require(!ahead(input, occasions::occasion))?;
    let found =
        alt((iso, named, shifted, date, within_month, weekday_list, month_list, year_alone))
            .parse_next(input);
    found.or_else(|error| if on || definite { bare_date(input) } else { Err(error) })
}

fn named(input: &mut &str) -> Parsed<Draft> {
    const NAMES: [(&str, NamedDay); 5] = [
        ("today|2day|tdy", TODAY),
        (
            "tomorrow|tomorow|tommorow|tommorrow|tmrw|tmr|tmw|tmrow|tmro|tmrrw|tmmrw|tomorro|tomm|2mrw|tomo|tomoz|2moro|2morrow",
            NamedDay::Tomorrow(0),
        ),
        ("day after tomorrow|day after tmrw", NamedDay::Tomorrow(1)),
        ("yesterday", NamedDay::Ago(1)),
        ("day before yesterday", NamedDay::Ago(2)),
    ];
    Ok(Draft { day: Some(lookup(input, &NAMES)?), ..Draft::default() })
}

/// "next week", "this Friday", "last weekend".
fn shifted(input: &mut &str) -> Parsed<Draft> {
    if skip(input, "week after next") {
        return Ok(Draft { shift: Some((Unit::Week, 2)), ..Draft::default() });
    }
    let by = lookup(
        input,
        &[("this|this coming|coming|this upcoming|upcoming", 0), ("next|nxt", 1), ("last", -1)],
    )?;
    if let Some((1, unit @ (Unit::Week | Unit::Month | Unit::Year))) =
        attempt(input, spans::calendar_unit)
    {
        return Ok(Draft { shift: Some((unit, by)), ..Draft::default() });
    }
    let days = weekday_list(input)?;
    // "last Friday" may be the last of a month, so it is read as a day within one.
    require(by >= 0 || days.weekend)?;
    Ok(Draft { shift: (by != 0).then_some((Unit::Week, by)), ..days })
}

/// "end of the day", "end of Sunday", "end of the month".
fn end_of(input: &mut &str) -> Parsed<Draft> {
    let last_second = |day: Draft| Ok(day.with_clocks([Clock::exactly(DAY - 1)]));
    skip(input, "at|by");
    skip(input, "the");
    if skip(input, "eod|end of day|end of the day") {
        return last_second(Draft::default());
    }
    let friday = |week: Draft| Ok(Draft { weekdays: Some(Pick::weekdays([4])), ..week });
    if skip(input, "eow|end of week|end of the week") {
        return friday(Draft::default());
    }
    word("end of").parse_next(input)?;
    skip(input, "the");
    if skip(input, "year|this year") {
        return Ok(Draft::on_date(31, 12, None));
    }
    let last_day = |month: Draft| Ok(Draft { dates: Some([Pick::LastDay].into()), ..month });
    if skip(input, "month") || starts_with(input, "every month|each month") {
        return last_day(Draft::default());
    }
    let period = alt((named, shifted, date, weekday_list, month_list)).parse_next(input)?;
    match period.shift {
        _ if period.weekend => reject(),
        _ if period.day.is_some() || period.weekdays.is_some() || period.dates.is_some() => {
            last_second(period)
        }
        None | Some((Unit::Month, _)) => last_day(period),
        Some((Unit::Week, _)) => friday(period),
        Some(_) => reject(),
    }
}

/// "start of next month", "beginning of April".
fn start_of(input: &mut &str) -> Parsed<Draft> {
    skip(input, "at|by");
    skip(input, "the");
    word("start of|beginning of").parse_next(input)?;
    let first_day = |month: Draft| Ok(Draft { dates: Some([Pick::Date(1)].into()), ..month });
    if skip(input, "month|the month") || starts_with(input, "every month|each month") {
        return first_day(Draft::default());
    }
    let period = alt((shifted, month_list)).parse_next(input)?;
    match period.shift {
        _ if period.weekdays.is_some() => reject(),
        None | Some((Unit::Month, _)) => first_day(period),
        Some((Unit::Week, _)) => Ok(Draft { weekdays: Some(Pick::weekdays([0])), ..period }),
        Some(_) => reject(),
    }
}

/// "Friday", "mon, wed and fri", "the weekend".
pub fn weekday_list(input: &mut &str) -> Parsed<Draft> {
    if skip(input, "weekend|wknd") {
        return Ok(Draft {
            weekend: true,
            weekdays: Some(Pick::weekdays([5])),
            ..Draft::default()
        });
    }
    let mut days = vec![weekday(input)?];
    while let Some(day) = attempt(input, |input| {
        skip(input, "and|and on|and every|/|+");
        weekday(input)
    }) {
        days.push(day);
    }
    Ok(Draft { weekdays: Some(Pick::weekdays(days)), ..Draft::default() })
}

/// The 15 of "on 15" or "the 15".
fn bare_date(input: &mut &str) -> Parsed<Draft> {
    let day = day_number(input)?;
    require(!input.starts_with([':', '.']) && !starts_with(input, "am|pm"))?;
    Ok(Draft { dates: Some([Pick::Date(day)].into()), ..Draft::default() })
}

/// A number that opens a phrase is a date if it cannot be the hour: "15 at 8:00", "15, 8pm".
pub fn leading_date(input: &mut &str) -> Parsed<Draft> {
    let day = digits(&mut &**input, 1..=2)?;
    let after = input.trim_start_matches(|c: char| c.is_ascii_digit());
    require(after.starts_with(" at ") || (day > 12 && after.starts_with(", ")))?;
    let draft = bare_date(input)?;
    let times = clock::times(&mut &**input)?.times.unwrap_or_default();
    require(times.len() == 1).map(|()| draft)
}

/// "1st and 15th", "last day", "first and third Monday", each perhaps "of the month".
pub fn within_month(input: &mut &str) -> Parsed<Draft> {
    let mut picks = counted_days(input)?;
    while let Some(more) = attempt(input, |input| {
        skip(input, "and|and on");
        skip(input, "the");
        counted_days(input)
    }) {
        picks.extend(more);
    }
    let monthly = skip(input, "of the month|of month|in the month");
    Ok(Draft { dates: Some(picks), monthly, repeats: monthly, ..Draft::default() })
}

fn counted_days(input: &mut &str) -> Parsed<BTreeSet<Pick>> {
    fn nth(input: &mut &str) -> Parsed<(u32, bool)> {
        let nth = alt((word("last").value(LAST), ordinal.verify(|nth| (1..=31).contains(nth))))
            .parse_next(input)?;
        Ok((nth, skip(input, "if there is one")))
    }
    let mut counts = vec![nth(input)?];
    while let Some(next) = attempt(input, |input| {
        skip(input, "and");
        skip(input, "the");
        nth(input)
    }) {
        counts.push(next);
    }

    let countable = counts.iter().all(|(nth, strict)| !strict && matches!(*nth, 1..=5 | LAST));
    // In "the 5th, Friday" a comma would matter, so a weekday that confirms a date goes first.
    if countable && let Some(weekday) = attempt(input, weekday) {
        return Ok(counts.iter().map(|&(nth, _)| Pick::Nth { nth, weekday }).collect());
    }
    if skip(input, WORKDAY) {
        let workday = |(nth, _)| match nth {
            1 => Ok(Pick::FirstWorkday),
            LAST => Ok(Pick::LastWorkday),
            _ => reject(),
        };
        return counts.into_iter().map(workday).collect();
    }
    let is_day = skip(input, "day") || starts_with(input, "of");
    let date = |(nth, strict)| match nth {
        LAST => require(is_day).map(|()| Pick::LastDay),
        _ => Ok(if strict { Pick::strict_date(nth) } else { Pick::Date(nth) }),
    };
    counts.into_iter().map(date).collect()
}
