//! Clauses that help to name one point in time, and offsets from now or from such a point:
//! "in an hour", "2 days ago", "30 minutes before noon", "the Friday before 19 March".

use std::collections::BTreeSet;

use winnow::Parser;
use winnow::combinator::alt;

use super::words::{
    Parsed, ahead, attempt, lookup, number, reject, require, skip, starts_with, word,
};
use super::{clock, dates, days, spans, zones};
use crate::when::draft::{Draft, Origin};
use crate::when::recurrence::{Pick, Unit};
use crate::when::span::Span;
use crate::when::time_of_day::DayPart;

const BEFORE: &str = "before|beforehand|prior to|prior|ahead of|in advance of|in advance";

pub fn clause(input: &mut &str) -> Parsed<Draft> {
    alt((offset, zones::utc_offset, days::clause, clock::times, clock::part_of_day))
        .parse_next(input)
}

pub fn offset(input: &mut &str) -> Parsed<Draft> {
    alt((this_time, next_workday, counted, neighbour)).parse_next(input)
}

fn by(span: Span, origin: Origin) -> Draft {
    Draft { offset: Some((span, origin)), ..Draft::default() }
}

/// "now", "this time tomorrow".
fn this_time(input: &mut &str) -> Parsed<Draft> {
    const UNITS: [(&str, Unit); 4] = [
        ("tomorrow|tmrw|tmr", Unit::Day),
        ("next week", Unit::Week),
        ("next month", Unit::Month),
        ("next year", Unit::Year),
    ];
    if skip(input, "now|right now") {
        return Ok(by(Span::default(), Origin::Now));
    }
    word("this time|at this time|around this time").parse_next(input)?;
    Ok(by(Span::of(1, lookup(input, &UNITS)?), Origin::Now))
}

fn next_workday(input: &mut &str) -> Parsed<Draft> {
    skip(input, "on|by");
    (word("next|the next"), word(days::WORKDAY)).parse_next(input)?;
    Ok(Draft { counting: Some(Pick::weekdays(0..5)), ..by(Span::of(1, Unit::Day), Origin::Now) })
}

/// "2 hours" or "3 business days", and which days count if not all do.
fn length(input: &mut &str) -> Parsed<(Span, Option<BTreeSet<Pick>>)> {
    let workdays = attempt(input, |input| {
        let count = alt((number, word("a").value(1))).parse_next(input)?;
        word("business days|working days|work days|workdays|business day|working day")
            .parse_next(input)?;
        require((1..=1000).contains(&count)).map(|()| count)
    });
    match workdays {
        Some(count) => Ok((Span::of(count.into(), Unit::Day), Some(Pick::weekdays(0..5)))),
        None => Ok((spans::span(input)?, None)),
    }
}

fn counted(input: &mut &str) -> Parsed<Draft> {
    let led = skip(input, "in|after");
    let may_be_length = !led && skip(input, "for");
    skip(input, "about|around|exactly|like|approx|approximately|roughly");
    let (span, counting) = length(input)?;
    skip(input, "or so");
    // "in 2 days after lunch", "in 2 weeks on Friday"
    let counts_from_now =
        led && (starts_with(input, "on") || (span.has_days() && ahead(input, clock::times)));
    let draft = match () {
        () if counts_from_now || skip(input, "from now|time|'s time|' time") => {
            by(span, Origin::Now)
        }
        () if skip(input, "later") => by(span, Origin::Current),
        () if !led && skip(input, "earlier|sooner") => by(span.reversed(), Origin::Current),
        () if !led && skip(input, "ago") => by(span.reversed(), Origin::Now),
        () if skip(input, BEFORE) => from_anchor(input, span.reversed())?,
        // "for 2 hours from 3pm" says how long something lasts.
        () if (may_be_length || starts_with(input, "on")) && skip(input, "from|after|on") => {
            Draft { offset: Some((span, Origin::Named)), ..days::clause(input)? }
        }
        () if skip(input, "from|after") => from_anchor(input, span)?,
        () if led => by(span, Origin::Now),
        () => return reject(),
    };
    Ok(Draft { counting, ..draft })
}

/// The first clause of the point that an offset counts from. In "Friday 2pm, an hour before" that
/// point has been given already.
fn from_anchor(input: &mut &str, span: Span) -> Parsed<Draft> {
    let anchor = match input.is_empty() {
        true => Draft::default(),
        false => alt((days::clause, clock::times, clock::part_of_day)).parse_next(input)?,
    };
    Ok(Draft { offset: Some((span, Origin::Named)), ..anchor })
}

/// "the day before …", "the morning after …", "the Friday before …".
fn neighbour(input: &mut &str) -> Parsed<Draft> {
    skip(input, "on|by");
    skip(input, "the");
    // "the day after tomorrow" is a name for a day, which other clauses may confirm.
    require(!(starts_with(input, "day") && ahead(input, days::clause)))?;
    let day = Span::of(1, Unit::Day);
    if skip(input, "eve of") {
        return Ok(Draft { part: Some(DayPart::Evening), ..from_anchor(input, day.reversed())? });
    }
    let (span, part, counting) = if let Some(part) = attempt(input, clock::part) {
        (day, Some(part), None)
    } else if let Some(weekday) = attempt(input, dates::weekday) {
        (day, None, Some(Pick::weekdays([weekday])))
    } else if skip(input, days::WORKDAY) {
        (day, None, Some(Pick::weekdays(0..5)))
    } else {
        (spans::unit(input)?, None, None)
    };
    let is_before = skip(input, BEFORE);
    require(is_before || skip(input, "after|following"))?;
    let draft = from_anchor(input, if is_before { span.reversed() } else { span })?;
    // "Friday after lunch" and "the evening after work" are no offsets.
    let from_a_day = draft.day.is_some() || draft.weekdays.is_some() || draft.dates.is_some();
    require(from_a_day || (counting.is_none() && !draft.has_day() && !draft.has_time_of_day()))?;
    Ok(Draft { part: part.or(draft.part), counting, ..draft })
}
