//! Names of weekdays, and dates that give their month: "5 March", "03/04", ISO 8601.

use std::collections::BTreeSet;

use winnow::Parser;
use winnow::combinator::alt;
use winnow::token::take_while;

use super::words::{
    Parsed, ahead, attempt, digits, gap, lookup, mark, number, ordinal, position, reject, require,
    skip, starts_with, word,
};
use super::zones;
use crate::when::draft::Draft;
use crate::when::local::{HOUR, MINUTE};
use crate::when::time_of_day::Clock;

pub fn weekday(input: &mut &str) -> Parsed<u32> {
    const NAMES: [&str; 7] = [
        "monday|mon",
        "tuesday|tue|tues",
        "wednesday|wed|weds|wensday|wednsday",
        "thursday|thu|thur|thurs",
        "friday|fri",
        "saturday|sat",
        "sunday|sun",
    ];
    position(input, 0, &NAMES)
}

fn month(input: &mut &str) -> Parsed<u32> {
    const NAMES: [&str; 12] = [
        "january|jan",
        "february|feb|febuary",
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

pub fn month_list(input: &mut &str) -> Parsed<Draft> {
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

pub fn year_alone(input: &mut &str) -> Parsed<Draft> {
    Ok(Draft { year: Some(year(input)?), ..Draft::default() })
}

pub fn day_number(input: &mut &str) -> Parsed<u32> {
    alt((ordinal, number)).verify(|day| (1..=31).contains(day)).parse_next(input)
}

/// A date with its month: "March 5th", "5 of March 2027", "5-Mar-2027", "03/04".
pub fn date(input: &mut &str) -> Parsed<Draft> {
    alt((month_first, day_first, numeric, holiday)).parse_next(input)
}

/// Only those that fall on the same date every year and everywhere.
fn holiday(input: &mut &str) -> Parsed<Draft> {
    const DATES: [(&str, (u32, u32)); 7] = [
        ("christmas eve|xmas eve", (24, 12)),
        ("christmas|christmas day|xmas|xmas day", (25, 12)),
        ("boxing day", (26, 12)),
        ("new year's eve|new years eve|nye", (31, 12)),
        ("new year's day|new years day", (1, 1)),
        ("valentine's day|valentines day|valentine's|valentines", (14, 2)),
        ("halloween", (31, 10)),
    ];
    lookup(input, &DATES).map(|(day, month)| Draft::on_date(day, month, None))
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
