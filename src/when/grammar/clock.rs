//! Times of day: "9a", "8.30pm", "17h30", "half past 4", "seven in the evening".

use std::collections::BTreeSet;

use winnow::Parser;
use winnow::combinator::alt;

use super::words::{
    Parsed, ahead, attempt, digits, gap, lookup, mark, number, ordinal, reject, require, skip,
    spelled, starts_with, word,
};
use super::{dates, occasions, spans};
use crate::when::cron;
use crate::when::draft::{Draft, NamedDay, TODAY};
use crate::when::local::{DAY, HOUR, MINUTE};
use crate::when::time_of_day::{Clock, DayPart, Time};

const LEAD: &str = "at|at about|at around|at exactly|at like|at approx|around|about|approx|by|for";

/// One time or a list of them.
pub fn times(input: &mut &str) -> Parsed<Draft> {
    let led = skip(input, LEAD);
    if let Some(grid) = attempt(input, minutes_of_hours) {
        return Ok(Draft::default().with_clocks(grid));
    }
    let mut times = vec![time(input, led)?];
    loop {
        // "breakfast, lunch and dinner" is a list, but "at 1 lunchtime" is not.
        let may_be_gloss =
            ahead(input, occasions::occasion) && !matches!(times.last(), Some(Time::Occasion(_)));
        require(!may_be_gloss)?;
        let Some(next) = attempt(input, further_time) else { break };
        times.push(next);
    }
    // A lone part of the day is a clause of its own, which an hour elsewhere may refine.
    require(!matches!(times.as_slice(), [Time::Part(_)]))?;
    Ok(Draft { times: Some(times), ..Draft::default() })
}

pub fn is_bare_hour(draft: &Draft) -> bool {
    matches!(draft.times.as_deref(), Some([Time::Clock(Clock { certain: false, past: 0, .. })]))
}

fn further_time(input: &mut &str) -> Parsed<Time> {
    if skip(input, "and|and again|then|and then") {
        let led = skip(input, LEAD);
        return time(input, led);
    }
    time(input, false)
        .and_then(|time| if matches!(time, Time::Part(_)) { reject() } else { Ok(time) })
}

fn time(input: &mut &str, led: bool) -> Parsed<Time> {
    if let Some(occasion) = attempt(input, occasions::occasion) {
        let hour = attempt(input, |input| {
            let led = skip(input, "at|around|at about|at around");
            clock(input, led)
        });
        let Some(hour) = hour else { return Ok(Time::Occasion(occasion)) };
        return occasion.refine(hour).map_or_else(reject, |clock| Ok(Time::Clock(clock)));
    }
    if let Some(part) = attempt(input, led_part) {
        // "morning at 7" is one time, not a list of two.
        require(!ahead(input, |input| clock(input, false)))?;
        return Ok(Time::Part(part));
    }
    let mut rest = *input;
    let clock = match relative(&mut rest) {
        Ok(clock) => {
            *input = rest;
            clock
        }
        Err(_) => clock(input, led)?,
    };
    skip(input, "sharp|ish|-ish|on the dot|or so");
    let part = attempt(input, |input| {
        require(starts_with(input, "in|at"))?;
        led_part(input)
    });
    Ok(part.map_or(Time::Clock(clock), |part| Time::ClockIn(clock, part)))
}

/// A time as a clock shows it. `led` says that a word such as "at" has announced one.
pub fn clock(input: &mut &str, led: bool) -> Parsed<Clock> {
    const NAMED: [(&str, i64); 2] = [
        ("noon|noonish|midday|mid-day|mid day|12 noon|12noon|twelve noon", 12 * HOUR),
        ("midnight|midnite|mid night|12 midnight|twelve midnight", DAY),
    ];
    if let Ok(seconds) = lookup(input, &NAMED) {
        return Ok(Clock::exactly(seconds));
    }
    require(led || !is_other_number(input))?;
    let padded = input.starts_with('0');
    let in_digits = input.starts_with(|c: char| c.is_ascii_digit());
    let (hour, past, form) = alt((punctuated, compact, spoken)).parse_next(input)?;
    let (hour, past) = (i64::from(hour), i64::from(past));

    // A lone "a" is am only when it touches a digit: not in "at five a week from now".
    let glued = if in_digits { lookup(input, &[("a", 0), ("p", 12)]) } else { reject() };
    gap(input);
    let on_the_hour = past == 0 && skip(input, "o'clock|oclock|o clock|o' clock");
    if let Ok(half) = glued.or_else(|_| lookup(input, &[("am|a m", 0), ("pm|p m", 12)])) {
        let fits = (1..=12).contains(&hour) || (half == 12 && (13..24).contains(&hour));
        require(fits)?;
        return Ok(Clock { hour: hour % 12 + half, past, certain: true });
    }
    let certain = padded || hour > 12 || form == Form::Continental;
    let announced = led || on_the_hour;
    if form == Form::Compact {
        skip(input, "h|hrs|hours");
    }
    require(match form {
        Form::Hour => announced || !certain,
        Form::Continental => announced || past > 0 || hour > 12,
        // "2026" is a year.
        Form::Compact => announced || !(19..=20).contains(&hour),
        Form::Minutes => true,
    })?;
    require(hour < 24 || (hour, past) == (24, 0))?;
    Ok(Clock { hour, past, certain })
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// "5"
    Hour,
    /// "5:30", "five thirty"
    Minutes,
    /// "530"
    Compact,
    /// "5h30"
    Continental,
}

/// Whether the number that is next belongs to a date, a length or a count.
fn is_other_number(input: &str) -> bool {
    let is_length = !ahead(input, punctuated) && ahead(input, spans::span);
    is_length || ahead(input, dates::date) || ahead(input, ordinal) || ahead(input, spans::count)
}

fn sixtieths(input: &mut &str) -> Parsed<u32> {
    digits(input, 2..=2).and_then(|value| require(value < 60).map(|()| value))
}

fn punctuated(input: &mut &str) -> Parsed<(u32, u32, Form)> {
    let hour = digits(input, 1..=2)?;
    if mark(input, &[':', '.', 'h'])? == 'h' {
        require(!input.starts_with(char::is_alphabetic))?;
        return Ok((hour, attempt(input, sixtieths).unwrap_or(0) * 60, Form::Continental));
    }
    let minutes = sixtieths(input)?;
    let seconds = attempt(input, |input| mark(input, &[':']).and_then(|_| sixtieths(input)));
    Ok((hour, minutes * 60 + seconds.unwrap_or(0), Form::Minutes))
}

fn compact(input: &mut &str) -> Parsed<(u32, u32, Form)> {
    let value = digits(input, 3..=4)?;
    require(value % 100 < 60)?;
    Ok((value / 100, value % 100 * 60, Form::Compact))
}

/// "5", "5 30", "five thirty", "five oh five".
fn spoken(input: &mut &str) -> Parsed<(u32, u32, Form)> {
    let (hour, minutes) = match attempt(input, |input| digits(input, 1..=2)) {
        Some(hour) => (hour, attempt(input, spaced_minutes)),
        None => (spelled(input)?, attempt(input, spelled_minutes)),
    };
    Ok(minutes.map_or((hour, 0, Form::Hour), |minutes| (hour, minutes * 60, Form::Minutes)))
}

fn spaced_minutes(input: &mut &str) -> Parsed<u32> {
    mark(input, &[' '])?;
    require(!is_other_number(input) && !ahead(input, punctuated))?;
    sixtieths(input)
}

fn spelled_minutes(input: &mut &str) -> Parsed<u32> {
    skip(input, "-");
    require(!is_other_number(input))?;
    let allowed = if skip(input, "oh|o") { 1..10 } else { 10..60 };
    spelled.verify(|minutes| allowed.contains(minutes)).parse_next(input)
}

/// "half past 4", "quarter to seven", "20 minutes past five".
fn relative(input: &mut &str) -> Parsed<Clock> {
    let in_digits = input.starts_with(|c: char| c.is_ascii_digit());
    // In English "half five" is half past five.
    let is_half = starts_with(input, "half");
    let minutes =
        lookup(input, &[("half", 30), ("quarter|a quarter", 15)]).or_else(|_| number(input))?;
    let named_unit = skip(input, "min|mins|minute|minutes");
    let sign = lookup(input, &[("past|after", 1), ("to|till|til|before", -1)])
        .or_else(|_| require(is_half).map(|()| 1))?;
    // "10 to 5" and "nine to five" are stretches of time.
    let is_stretch = sign < 0 && !named_unit && (in_digits || minutes % 5 != 0);
    let hour = clock(input, true)?;
    require((1..60).contains(&minutes) && hour.past == 0 && !is_stretch)?;
    let past = sign * i64::from(minutes) * MINUTE;
    // A quarter to 12am is the end of the day, as a quarter to midnight is.
    Ok(Clock { past, hour: if hour.hour == 0 && past < 0 { 24 } else { hour.hour }, ..hour })
}

/// "minutes 0 and 7 of hours 9, 12 and 17": how an irregular cron rule is described.
fn minutes_of_hours(input: &mut &str) -> Parsed<Vec<Clock>> {
    let list = |input: &mut &str, limit: u32| {
        let mut values = BTreeSet::new();
        while let Some(value) = attempt(input, |input| {
            skip(input, "and");
            require(!ahead(input, spans::count))?;
            number(input)
        }) {
            values.insert(value);
        }
        require(values.last().is_some_and(|last| *last < limit)).map(|()| values)
    };
    word("minutes").parse_next(input)?;
    let minutes = list(input, 60)?;
    word("of hours").parse_next(input)?;
    Ok(cron::grid(&list(input, 24)?, &minutes))
}

pub fn part(input: &mut &str) -> Parsed<DayPart> {
    const PARTS: [(&str, DayPart); 4] = [
        ("morning|morn", DayPart::Morning),
        ("afternoon|arvo|aft", DayPart::Afternoon),
        ("evening|eve", DayPart::Evening),
        ("night|nite", DayPart::Night),
    ];
    lookup(input, &PARTS)
}

fn led_part(input: &mut &str) -> Parsed<DayPart> {
    skip(input, "in the|in|at|during the|on the|the");
    part(input)
}

/// "in the morning", "this evening", "tonight", "last night".
pub fn part_of_day(input: &mut &str) -> Parsed<Draft> {
    skip(input, "for|by|later");
    let (day, part) = match () {
        () if skip(input, "tonight|tonite|tnite|tonght|2nite|2night|tn") => {
            (Some(TODAY), DayPart::Night)
        }
        () if skip(input, "am|in the am") => (None, DayPart::Morning),
        () if skip(input, "pm|in the pm") => (None, DayPart::Afternoon),
        () if skip(input, "this am") => (Some(TODAY), DayPart::Morning),
        () if skip(input, "this pm") => (Some(TODAY), DayPart::Afternoon),
        () if skip(input, "last night") => (Some(NamedDay::Ago(1)), DayPart::Night),
        () if skip(input, "this") => (Some(TODAY), part(input)?),
        () => (None, led_part(input)?),
    };
    Ok(Draft { day, part: Some(part), ..Draft::default() })
}
