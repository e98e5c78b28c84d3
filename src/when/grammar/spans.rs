//! Lengths of time such as "an hour and a half", and counts such as "3 times".

use winnow::Parser;
use winnow::combinator::alt;

use super::words::{
    Parsed, ahead, attempt, digits, gap, lookup, mark, number, position, require, skip,
    starts_with, word,
};
use crate::when::draft::Draft;
use crate::when::local::{DAY, HOUR, MINUTE};
use crate::when::recurrence::Unit;
use crate::when::span::Span;

pub fn calendar_unit(input: &mut &str) -> Parsed<(i64, Unit)> {
    const UNITS: [(&str, (i64, Unit)); 5] = [
        ("d|day|days", (1, Unit::Day)),
        ("w|wk|wks|week|weeks", (1, Unit::Week)),
        ("fortnight|fortnights", (2, Unit::Week)),
        ("mo|mos|mth|mths|month|months", (1, Unit::Month)),
        ("y|yr|yrs|year|years", (1, Unit::Year)),
    ];
    lookup(input, &UNITS)
}

/// The length of the unit that is next.
pub fn unit(input: &mut &str) -> Parsed<Span> {
    const UNITS: [(&str, i64); 3] = [
        ("s|sec|secs|second|seconds", 1),
        ("m|min|mins|minute|minutes", MINUTE),
        ("h|hr|hrs|hour|hours", HOUR),
    ];
    lookup(input, &UNITS)
        .map(Span::seconds)
        .or_else(|_| calendar_unit(input).map(|(count, unit)| Span::of(count, unit)))
}

/// "2 hours", "1h30", "an hour and 10 minutes".
pub fn span(input: &mut &str) -> Parsed<Span> {
    if let Some(span) = attempt(input, hours_and_minutes) {
        return Ok(span);
    }
    let mut total = term(input)?;
    while let Some(more) = attempt(input, |input| {
        skip(input, "and");
        term(input)
    }) {
        total = total.plus(more);
    }
    Ok(total.plus(Span::seconds(trailing_minutes(input, total))))
}

/// The 15 that ends "in an hour 15".
fn trailing_minutes(input: &mut &str, so_far: Span) -> i64 {
    let whole_hours = !so_far.has_days() && so_far.seconds % HOUR == 0;
    match input.trim_start_matches("and ").parse() {
        Ok(minutes @ 10..60) if whole_hours && minutes % 5 == 0 => {
            *input = "";
            minutes * MINUTE
        }
        _ => 0,
    }
}

fn hours_and_minutes(input: &mut &str) -> Parsed<Span> {
    let hours = digits(input, 1..=2)?;
    mark(input, &['h'])?;
    let minutes = digits(input, 2..=2)?;
    gap(input);
    require(minutes < 60 && !ahead(input, unit))?;
    Ok(Span::seconds(i64::from(hours) * HOUR + i64::from(minutes) * MINUTE))
}

/// An amount and its unit. Amounts are counted in hundredths, so that halves are exact.
fn term(input: &mut &str) -> Parsed<Span> {
    const FRACTIONS: [(&str, i64); 5] = [
        ("half a|half an|half|a half|1/2|1/2 an", 50),
        ("a quarter of an|quarter of an|quarter|a quarter", 25),
        ("three quarters of an", 75),
        ("a couple of|a couple|couple of|couple", 200),
        ("a|an|another", 100),
    ];
    let half = |input: &mut &str| if skip(input, "and a half") { 50 } else { 0 };
    let amount = lookup(input, &FRACTIONS).or_else(|_| {
        alt((decimal, number.map(|whole| i64::from(whole) * 100))).parse_next(input)
    })? + half(input);
    skip(input, "more");
    let unit = unit(input)?;
    let amount = amount + half(input);

    let (whole, fraction) = (amount / 100, amount % 100);
    let rest = (unit.days * DAY + unit.seconds) * fraction;
    // Half a month has no fixed length, and schedules hold whole seconds.
    require(rest % 100 == 0 && unit.months * fraction % 100 == 0 && amount > 0)?;
    Ok(Span {
        months: unit.months * amount / 100,
        days: unit.days * whole,
        seconds: unit.seconds * whole + rest / 100,
    })
}

fn decimal(input: &mut &str) -> Parsed<i64> {
    let whole = digits(input, 1..=4)?;
    mark(input, &['.'])?;
    let tenths = attempt(input, |input| digits(input, 1..=1)).map(|tenths| tenths * 10);
    let hundredths = tenths.map_or_else(|| digits(input, 2..=2), Ok)?;
    gap(input);
    Ok((whole * 100 + hundredths).into())
}

pub fn repetitions(input: &mut &str) -> Parsed<u32> {
    if let Ok(count) = position(input, 1, &["once", "twice", "thrice"]) {
        return Ok(count);
    }
    let count = number(input)?;
    word("times|time|x|occurrences").parse_next(input)?;
    require(count > 0).map(|()| count)
}

pub fn count(input: &mut &str) -> Parsed<Draft> {
    skip(input, "for");
    require(!starts_with(input, "once|twice"))?;
    let count = repetitions(input)?;
    // "3 times every hour" may be three in each hour, or three in all.
    require(!starts_with(input, "every|each|hourly|nightly|monthly|yearly"))?;
    Ok(Draft { count: Some(count), ..Draft::default() })
}
