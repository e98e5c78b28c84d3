//! Days: "tmrw", "next thurs", "5 March", "03/04", "the last Friday of the month", ISO 8601.

use std::collections::BTreeSet;

use winnow::Parser;
use winnow::combinator::alt;
use winnow::token::take_while;

use super::words::{
    Parsed, ahead, attempt, digits, gap, lookup, mark, number, ordinal, position, reject, require,
    skip, starts_with, word,
};
use super::{clock, spans, zones};
use crate::when::draft::{Draft, NamedDay, TODAY};
use crate::when::local::{DAY, HOUR, MINUTE};
use crate::when::recurrence::{LAST, Pick, Unit};
use crate::when::time_of_day::Clock;

pub const WORKDAY: &str = "weekday|week day|workday|work day|working day|business day";

pub fn clause(input: &mut &str) -> Parsed<Draft> {
    if let Some(draft) = attempt(input, end_of) {
        return Ok(draft);
    }
    let on = skip(input, "on");
    let within = !on && word("for|by|of|in").parse_next(input) == Ok("in");
    let definite = skip(input, "the");
    // "in the sun" is not Sunday.
    require(!((within || definite) && ahead(input, weekday)))?;
    let found =
        alt((iso, named, shifted, date, within_month, weekday_list, month_list, year_alone))
            .parse_next(input);
    found.or_else(|error| if on || definite { bare_date(input) } else { Err(error) })
}

fn named(input: &mut &str) -> Parsed<Draft> {
    const NAMES: [(&str, NamedDay); 5] = [
        ("today|2day|tdy", TODAY),
        (
            "tomorrow|tomorow|tommorow|tommorrow|tmrw|tmr|tmw|tmrow|tomo|tomoz|2moro|2morrow",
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
    let by = lookup(input, &[("this|this coming|coming", 0), ("next|nxt", 1), ("last", -1)])?;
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
    word("end of").parse_next(input)?;
    skip(input, "the");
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
        Some(_) => reject(),
    }
}

pub fn weekday(input: &mut &str) -> Parsed<u32> {
    const NAMES: [&str; 7] = [
        "monday|mon",
        "tuesday|tue|tues",
        "wednesday|wed|weds",
        "thursday|thu|thur|thurs",
        "friday|fri",
        "saturday|sat",
        "sunday|sun",
    ];
    position(input, 0, &NAMES)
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

fn month(input: &mut &str) -> Parsed<u32> {
    const NAMES: [&str; 12] = [
        "january|jan",
        "february|feb",
        "march|mar",
        "april|apr",
        "may",
        "june|jun",
        "july|jul",
        "august|aug",
        "september|sep|sept",
        "october|oct",
        "november|nov",
        "december|dec",
    ];
    position(input, 1, &NAMES)
}

fn month_list(input: &mut &str) -> Parsed<Draft> {
    let mut months = BTreeSet::from([month(input)?]);
    while let Some(month) = attempt(input, |input| {
        skip(input, "and");
        month(input)
    }) {
        months.insert(month);
    }
    Ok(Draft { months: Some(months), ..Draft::default() })
}

fn year(input: &mut &str) -> Parsed<i32> {
    let year = digits(input, 4..=4)?;
    gap(input);
    require(year >= 1900 && !starts_with(input, "am|pm|h|hrs"))?;
    year.try_into().or(reject())
}

fn year_alone(input: &mut &str) -> Parsed<Draft> {
    Ok(Draft { year: Some(year(input)?), ..Draft::default() })
}

fn day_number(input: &mut &str) -> Parsed<u32> {
    alt((ordinal, number)).verify(|day| (1..=31).contains(day)).parse_next(input)
}

/// A date with its month: "March 5th", "5 of March 2027", "5-Mar-2027", "03/04".
pub fn date(input: &mut &str) -> Parsed<Draft> {
    alt((month_first, day_first, numeric)).parse_next(input)
}

fn month_first(input: &mut &str) -> Parsed<Draft> {
    let month = month(input)?;
    skip(input, "the");
    let day = day_number(input)?;
    require(!input.starts_with(':') && !starts_with(input, "am|pm|times"))?;
    Ok(Draft::on_date(day, month, attempt(input, year)))
}

fn day_first(input: &mut &str) -> Parsed<Draft> {
    let day = day_number(input)?;
    let dashed = skip(input, "-");
    skip(input, "of");
    let months = month_list(input)?.months;
    if dashed {
        skip(input, "-");
    }
    Ok(Draft { months, ..Draft::on_date(day, 1, attempt(input, year)) })
}

fn numeric(input: &mut &str) -> Parsed<Draft> {
    let first = digits(input, 1..=2)?;
    let separator = mark(input, &['/', '.', '-'])?;
    let second = digits(input, 1..=2)?;
    let mut rest = *input;
    let year = match mark(&mut rest, &[separator]).and_then(|_| digits(&mut rest, 2..=4)) {
        Ok(year @ (..100 | 1900..)) => {
            *input = rest;
            i32::try_from(if year < 100 { year + 2000 } else { year }).ok()
        }
        // Without a year, "8.30" is a time and "3-4" a stretch.
        _ => require(separator == '/').map(|()| None)?,
    };
    require(first.min(second) >= 1 && first.min(second) <= 12 && first.max(second) <= 31)?;
    gap(input);
    Ok(Draft { numeric_date: Some((first, second)), year, ..Draft::default() })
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

/// ISO 8601, extended or basic: "2027-03-05", "2027-03-05T16:00:00-05:00", "20270305T210000Z".
pub fn iso(input: &mut &str) -> Parsed<Draft> {
    let (year, month, day) = match attempt(input, |input| digits(input, 8..=8)) {
        Some(date) => (date / 10_000, date / 100 % 100, date % 100),
        None => {
            let year = digits(input, 4..=4)?;
            let separator = mark(input, &['-', '/', '.'])?;
            let month = digits(input, 1..=2)?;
            mark(input, &[separator])?;
            (year, month, digits(input, 1..=2)?)
        }
    };
    let mut draft = Draft::on_date(day, month, year.try_into().ok());
    if let Some(seconds) = attempt(input, iso_time) {
        draft = draft.with_clocks([Clock::exactly(seconds)]);
        draft.utc_offset = attempt(input, zones::iso_offset);
        draft.zone = attempt(input, zones::bracketed);
    }
    gap(input);
    Ok(draft)
}

fn iso_time(input: &mut &str) -> Parsed<i64> {
    let spaced = mark(input, &['t', ' '])? == ' ';
    let text = take_while(2..=8, ('0'..='9', ':')).parse_next(input)?;
    let pairs = text.replace(':', "");
    let well_formed =
        if text.contains(':') { text.split(':').all(|pair| pair.len() == 2) } else { !spaced };
    require(well_formed && matches!(pairs.len(), 2 | 4 | 6))?;
    let value: i64 = format!("{pairs:0<6}").parse().or(reject())?;
    let (hour, minute, second) = (value / 10_000, value / 100 % 100, value % 100);
    require((hour < 24 && minute < 60 && second < 60) || value == 240_000)?;
    if pairs.len() == 6 {
        attempt(input, |input| mark(input, &['.']).and_then(|_| digits(input, 1..=9)));
    }
    // "2027-03-05 10:00 pm" is a date and an ordinary clock.
    require(!ahead(input.trim_start(), |input| word("am|pm").parse_next(input)))?;
    Ok(hour * HOUR + minute * MINUTE + second)
}
