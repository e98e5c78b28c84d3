//! Lengths of time, and offsets such as "in an hour and a half" or "2 days ago".

use winnow::Parser;
use winnow::combinator::alt;

use super::days;
use super::words::{
    Parsed, ahead, attempt, digits, gap, lookup, mark, number, reject, require, skip, word,
};
use crate::when::draft::{Draft, Origin, Span};
use crate::when::local::{DAY, HOUR, MINUTE};
use crate::when::recurrence::Unit;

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
    Ok(total)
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

pub fn offset(input: &mut &str) -> Parsed<Draft> {
    let draft = |span, origin| Ok(Draft { offset: Some((span, origin)), ..Draft::default() });
    if skip(input, "now|right now") {
        return draft(Span::default(), Origin::Now);
    }
    let led = skip(input, "in|after");
    if led {
        skip(input, "about|around|exactly");
    } else {
        skip(input, "for");
    }
    let span = span(input)?;
    match word("from now|time|'s time|' time|later|earlier|sooner|ago|from|after|on|before")
        .parse_next(&mut &**input)
    {
        Ok("on") if led => draft(span, Origin::Now),
        Ok(link) => {
            word(link).parse_next(input)?;
            match link {
                "later" => draft(span, Origin::Current),
                "earlier" | "sooner" if !led => draft(span.reversed(), Origin::Current),
                "ago" if !led => draft(span.reversed(), Origin::Now),
                "earlier" | "sooner" | "ago" => reject(),
                "from" | "after" | "on" | "before" => {
                    let span = if link == "before" { span.reversed() } else { span };
                    Ok(Draft { offset: Some((span, Origin::NamedDay)), ..days::clause(input)? })
                }
                _ => draft(span, Origin::Now),
            }
        }
        Err(_) if led => draft(span, Origin::Now),
        Err(error) => Err(error),
    }
}
