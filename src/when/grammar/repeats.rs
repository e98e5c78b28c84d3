//! How often, and for how long: "every other Friday", "weekdays", "from 9 to 5", "until June 1".

use std::collections::BTreeSet;

use winnow::Parser;
use winnow::combinator::{alt, not, preceded};

use super::words::{
    Parsed, ahead, attempt, lookup, number, ordinal, position, reject, require, skip, starts_with,
    word,
};
use super::{clock, dates, days, occasions, points, spans};
use crate::when::draft::Draft;
use crate::when::local::{DAY, HOUR};
use crate::when::recurrence::{MAX_INTERVAL, Pick, Unit};
use crate::when::span::Span;
use crate::when::time_of_day::{Clock, DayPart, Time};

const UNTIL: &str = "until|till|til|through|thru|ending|up to|up until";

pub fn clause(input: &mut &str) -> Parsed<Draft> {
    alt((every, adverb, frequency, plural_days, plural_part, window, bound, spans::count, except))
        .parse_next(input)
}

fn with_period(count: i64, unit: Unit) -> Parsed<Draft> {
    let count = u32::try_from(count).or(reject())?;
    require(count > 0)?;
    Ok(Draft { period: Some((count, unit)), ..Draft::repeating() })
}

fn with_step(seconds: i64) -> Parsed<Draft> {
    require((1..=i64::from(MAX_INTERVAL) * HOUR).contains(&seconds))?;
    Ok(Draft { step: Some(seconds), ..Draft::repeating() })
}

fn every(input: &mut &str) -> Parsed<Draft> {
    if skip(input, "of each year|of every year") {
        return Ok(Draft { yearly: true, ..Draft::repeating() });
    }
    let also = skip(input, "and also");
    let of = skip(input, "of|on|for|once|repeat|repeating") && !also;
    word("every|each|every single|each and every|evry").parse_next(input)?;
    let draft =
        alt((period, alternate_days, workdays, parts, meals, every_day_of)).parse_next(input)?;
    let monthly = draft.monthly || (of && matches!(draft.period, Some((_, Unit::Month))));
    Ok(Draft { repeats: true, also, monthly, ..draft })
}

/// What follows "every" when it is a length of time.
fn period(input: &mut &str) -> Parsed<Draft> {
    if skip(input, "quarter") && !ahead(input, spans::unit) && !starts_with(input, "of") {
        return with_period(3, Unit::Month);
    }
    alt((counted_units, counted_span)).parse_next(input)
}

fn counted_units(input: &mut &str) -> Parsed<Draft> {
    let count = attempt(input, |input| {
        let count = alt((word("other").value(2), ordinal, number)).parse_next(input)?;
        require(ahead(input, spans::unit)).map(|()| count)
    });
    let count = i64::from(count.unwrap_or(1));
    if let Some((size, unit)) = attempt(input, spans::calendar_unit) {
        // "every 2nd day of the month" is a date, and "every 1 day 2 hours" a longer span.
        require(!starts_with(input, "of the month|of month") && !ahead(input, further_term))?;
        return with_period(count * size, unit);
    }
    let unit = spans::unit(input)?;
    require(
        !ahead(input, further_term) && !ahead(input, dates::weekday) && !starts_with(input, "of"),
    )?;
    if count == 1 && unit.seconds == HOUR && skip(input, "on the hour") {
        let window = Some((Clock::exactly(0), Clock::exactly(23 * HOUR)));
        return Ok(Draft { window, ..with_step(HOUR)? });
    }
    with_step(count * unit.seconds)
}

fn further_term(input: &mut &str) -> Parsed<()> {
    skip(input, "and");
    // In "every day 30 minutes before lunch" the minutes belong to the time.
    let is_length = |input: &mut &str| {
        spans::span(input).and_then(|_| require(!starts_with(input, "before|after")))
    };
    require(
        starts_with(input, "a half") || (ahead(input, is_length) && !ahead(input, clock::times)),
    )
}

/// "half hour", "hour and a half", "1h30".
fn counted_span(input: &mut &str) -> Parsed<Draft> {
    let span = match skip(input, "hour and a half") {
        true => Span::seconds(HOUR * 3 / 2),
        false => spans::span(input)?,
    };
    match span {
        Span { months: 0, days, seconds: 0 } => with_period(days, Unit::Day),
        Span { months: 0, days, seconds } => with_step(days * DAY + seconds),
        _ => reject(),
    }
}

fn alternate_days(input: &mut &str) -> Parsed<Draft> {
    word("other").parse_next(input)?;
    match attempt(input, parts) {
        Some(parts) => Ok(Draft { period: Some((2, Unit::Day)), ..parts }),
        None => Ok(Draft { period: Some((2, Unit::Week)), ..days::weekday_list(input)? }),
    }
}

fn workdays(input: &mut &str) -> Parsed<Draft> {
    let part = skip(input, "weeknight|week night").then_some(DayPart::Night);
    require(part.is_some() || skip(input, days::WORKDAY))?;
    Ok(Draft { weekdays: Some(Pick::weekdays(0..5)), part, ..Draft::default() })
}

/// "lunchtime", "breakfast and dinner".
fn meals(input: &mut &str) -> Parsed<Draft> {
    require(ahead(input, occasions::occasion))?;
    clock::times(input)
}

/// "morning", "morning and evening".
fn parts(input: &mut &str) -> Parsed<Draft> {
    let first = clock::part(input)?;
    let mut times = vec![Time::Part(first)];
    while let Some(part) = attempt(input, |input| {
        skip(input, "and|and every");
        clock::part(input)
    }) {
        times.push(Time::Part(part));
    }
    Ok(match times.len() {
        1 => Draft { part: Some(first), ..Draft::default() },
        _ => Draft { times: Some(times), ..Draft::default() },
    })
}

fn every_day_of(input: &mut &str) -> Parsed<Draft> {
    let draft =
        alt((plural_days, dates::date, days::within_month, days::clause)).parse_next(input)?;
    require(draft.day.is_none() && draft.shift.is_none() && draft.year.is_none())?;
    // "every March" leaves the day open.
    require(draft.months.is_none() || draft.dates.is_some()).map(|()| draft)
}

fn adverb(input: &mut &str) -> Parsed<Draft> {
    const PERIODS: [(&str, (i64, Unit)); 6] = [
        ("daily|everyday|once daily", (1, Unit::Day)),
        ("weekly", (1, Unit::Week)),
        ("biweekly|bi-weekly|fortnightly", (2, Unit::Week)),
        ("monthly", (1, Unit::Month)),
        ("quarterly", (3, Unit::Month)),
        ("yearly|annually|annual", (1, Unit::Year)),
    ];
    skip(input, "repeat|repeating");
    if skip(input, "hourly|once an hour") {
        return with_step(HOUR);
    }
    if skip(input, "nightly") {
        return Ok(Draft { part: Some(DayPart::Night), ..Draft::repeating() });
    }
    lookup(input, &PERIODS).and_then(|(count, unit)| with_period(count, unit))
}

/// "twice a day". The times or days themselves must be given too.
fn frequency(input: &mut &str) -> Parsed<Draft> {
    let count = spans::repetitions(input)?;
    let (size, unit) = match lookup(input, &[("daily", Unit::Day), ("weekly", Unit::Week)]) {
        Ok(unit) => (1, unit),
        Err(_) => {
            word("a|per|each|every").parse_next(input).and_then(|_| spans::calendar_unit(input))?
        }
    };
    Ok(Draft { frequency: Some((count as usize, unit)), ..with_period(size, unit)? })
}

/// Weekdays in a form that repeats by itself: "Mondays and Fridays", "weekdays", "mon-fri".
fn plural_days(input: &mut &str) -> Parsed<Draft> {
    skip(input, "on|for|from");
    if skip(input, "weeknights|week nights") {
        let weekdays = Some(Pick::weekdays(0..5));
        return Ok(Draft { weekdays, part: Some(DayPart::Night), ..Draft::repeating() });
    }
    let (days, plural) = day_set(input)?;
    require(plural)?;
    Ok(Draft { weekdays: Some(days), ..Draft::repeating() })
}

fn day_set(input: &mut &str) -> Parsed<(BTreeSet<Pick>, bool)> {
    let (mut days, mut plural) = day_group(input)?;
    while let Some((more, also_plural)) = attempt(input, |input| {
        skip(input, "and|and on|/");
        day_group(input)
    }) {
        days.extend(more);
        plural |= also_plural;
    }
    Ok((days, plural))
}

fn day_group(input: &mut &str) -> Parsed<(BTreeSet<Pick>, bool)> {
    const PLURALS: [&str; 7] =
        ["mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays", "sundays"];
    if skip(input, "weekdays|wkdays|week days|workdays|work days|working days|business days|m-f")
        || (starts_with(input, "weekday mornings|weekday evenings") && skip(input, "weekday"))
    {
        return Ok((Pick::weekdays(0..5), true));
    }
    if skip(input, "mwf|m/w/f") {
        return Ok((Pick::weekdays([0, 2, 4]), true));
    }
    if skip(input, "tth|t/th|tu/th|tuth") {
        return Ok((Pick::weekdays([1, 3]), true));
    }
    if skip(input, "weekends|wknds") {
        return Ok((Pick::weekdays(5..7), true));
    }
    if let Ok(day) = position(input, 0, &PLURALS) {
        return Ok((Pick::weekdays([day]), true));
    }
    let first = dates::weekday(input)?;
    let last = attempt(input, |input| {
        word("-|to|through|thru").parse_next(input)?;
        dates::weekday(input)
    });
    let length = last.map_or(0, |last| (last + 7 - first) % 7);
    Ok((Pick::weekdays((first..=first + length).map(|day| day % 7)), last.is_some()))
}

fn plural_part(input: &mut &str) -> Parsed<Draft> {
    const PARTS: [(&str, DayPart); 4] = [
        ("mornings", DayPart::Morning),
        ("afternoons", DayPart::Afternoon),
        ("evenings", DayPart::Evening),
        ("nights", DayPart::Night),
    ];
    skip(input, "on|in the");
    Ok(Draft { part: Some(lookup(input, &PARTS)?), ..Draft::repeating() })
}

/// "from 9 to 5", "between 9am and 5pm", "9am-5pm".
fn window(input: &mut &str) -> Parsed<Draft> {
    let edge = |input: &mut &str, led| match attempt(input, occasions::occasion) {
        Some(occasion) => Ok(Clock::exactly(occasion.usual)),
        None => clock::clock(input, led),
    };
    let between = skip(input, "between");
    let led = between || skip(input, "from");
    // In "lunch - 1pm" the dash only sets the hour apart.
    require(led || !ahead(input, occasions::occasion))?;
    let from = edge(input, led)?;
    word(if between {
        "and"
    } else if led {
        "to|until|till|til|through|-"
    } else {
        "-"
    })
    .parse_next(input)?;
    require(!ahead(input, dates::date))?;
    Ok(Draft { window: Some((from, edge(input, true)?)), ..Draft::default() })
}

fn bound(input: &mut &str) -> Parsed<Draft> {
    let boxed = |input: &mut &str| point(input).map(|point| Some(Box::new(point)));
    require(!starts_with(input, "start of|beginning of"))?;
    if skip(input, "starting|starting from|starts|start|beginning|from|as of") {
        let start = boxed(input)?;
        let until = if skip(input, "to") { boxed(input)? } else { None };
        return Ok(Draft { start, until, ..Draft::default() });
    }
    if skip(input, UNTIL) {
        return Ok(Draft { until: boxed(input)?, ..Draft::default() });
    }
    require(!ahead(input, points::offset))?;
    word("for").parse_next(input)?;
    let lasting = match skip(input, "the next") {
        true => alt((spans::span, spans::unit)).parse_next(input)?,
        false => spans::span(input)?,
    };
    Ok(Draft { lasting: Some(lasting), ..Draft::default() })
}

/// As many clauses as help to name one point in time, for the start or the end of a repeat.
fn point(input: &mut &str) -> Parsed<Draft> {
    let mut draft = points::clause(input)?;
    while let Some(more) =
        attempt(input, |input| preceded(not(clause), points::clause).parse_next(input))
    {
        draft = draft.merge(more).or(reject())?;
    }
    Ok(draft)
}

fn except(input: &mut &str) -> Parsed<Draft> {
    word("except|except on|except for|but not|but not on|but|excluding").parse_next(input)?;
    Ok(Draft { except: Some(day_set(input)?.0), ..Draft::default() })
}
