//! Zones within a phrase: "New York time", "PT", "Europe/Paris", "UTC+2".

use chrono::FixedOffset;
use chrono_tz::Tz;
use winnow::Parser;
use winnow::combinator::delimited;
use winnow::token::take_till;

use super::words::{Parsed, attempt, digits, gap, mark, reject, require, skip, word};
use crate::when::draft::Draft;
use crate::when::places::{abbreviation, find_zone};

/// The most bytes that the name of a place may take.
const MAX_NAME: usize = 40;

pub fn named(input: &mut &str) -> Parsed<Draft> {
    if skip(input, "my time|local time") {
        return Ok(Draft::default());
    }
    skip(input, "in");
    let zone = attempt(input, place_time).map_or_else(|| code(input), Ok)?;
    gap(input);
    Ok(Draft { zone: Some(zone), ..Draft::default() })
}

/// A place counts as a zone only before the word "time", since "at 5 in Paris" may be an errand.
fn place_time(input: &mut &str) -> Parsed<Tz> {
    let Some((name, rest)) = input.split_once(" time") else { return reject() };
    require(name.len() <= MAX_NAME && !rest.starts_with(char::is_alphabetic))?;
    *input = rest.strip_prefix(" zone").unwrap_or(rest);
    find_zone(name).map_or_else(reject, Ok)
}

fn code(input: &mut &str) -> Parsed<Tz> {
    take_till(1.., [' ', ',', '.', ')', '!', '?', ';'])
        .verify_map(
            |name: &str| if name.contains('/') { find_zone(name) } else { abbreviation(name) },
        )
        .parse_next(input)
}

/// The zone in "2027-03-05T16:00[Europe/Paris]".
pub fn bracketed(input: &mut &str) -> Parsed<Tz> {
    delimited('[', take_till(1..=MAX_NAME, ']'), ']').verify_map(find_zone).parse_next(input)
}

pub fn utc_offset(input: &mut &str) -> Parsed<Draft> {
    word("utc|gmt").parse_next(input)?;
    let utc_offset = Some(signed(input)?);
    gap(input);
    Ok(Draft { utc_offset, ..Draft::default() })
}

pub fn iso_offset(input: &mut &str) -> Parsed<FixedOffset> {
    if skip(input, "z") {
        return FixedOffset::east_opt(0).map_or_else(reject, Ok);
    }
    *input = input.strip_prefix(' ').unwrap_or(input);
    signed(input)
}

fn signed(input: &mut &str) -> Parsed<FixedOffset> {
    let sign = if mark(input, &['+', '-'])? == '+' { 1 } else { -1 };
    let (hours, minutes) = match attempt(input, |input| digits(input, 4..=4)) {
        Some(both) => (both / 100, both % 100),
        None => {
            let hours = digits(input, 1..=2)?;
            let minutes =
                attempt(input, |input| mark(input, &[':']).and_then(|_| digits(input, 2..=2)));
            (hours, minutes.unwrap_or(0))
        }
    };
    require(hours <= 14 && minutes < 60)?;
    FixedOffset::east_opt(sign * (hours * 3600 + minutes * 60) as i32).map_or_else(reject, Ok)
}
