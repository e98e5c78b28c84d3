//! English phrases, as a run of clauses in any order. A word that no clause takes refuses the phrase.

mod clock;
mod days;
mod repeats;
mod spans;
mod words;
mod zones;

use winnow::{
    Parser,
    combinator::{alt, not, opt, preceded},
};

use self::words::{Parsed, attempt, reject, skip, word};
use crate::{
    base::one_line,
    when::{
        MAX_PHRASE,
        draft::{Draft, Span},
        recurrence::Unit,
        refusal::Reason,
    },
};

/// Lower case, single spaces, and one spelling for marks that keyboards vary.
pub fn normalise(phrase: &str) -> Result<String, Reason> {
    if phrase.len() > MAX_PHRASE {
        return Err(Reason::TooLong);
    }
    let text = phrase
        .to_lowercase()
        .replace(['\u{2018}', '\u{2019}'], "'")
        .replace(['\u{2010}', '\u{2011}', '\u{2013}', '\u{2014}', '\u{2212}'], "-")
        .replace(['\u{201c}', '\u{201d}', '"'], " ")
        .replace("a.m", "am")
        .replace("p.m", "pm")
        .replace('@', " at ")
        .replace('&', " and ");
    Ok(one_line(&text))
}

/// Reads the whole of a normalised phrase.
pub fn read(text: &str) -> Result<Draft, Reason> {
    let input = &mut &*text;
    words::gap(input);
    let mut draft = attempt(input, days::leading_date).unwrap_or_default();
    loop {
        let rest = *input;
        draft = draft.merge(clause(input).map_err(|_| Reason::unread(rest))?)?;
        if input.is_empty() {
            return unambiguous(draft);
        }
    }
}

/// "daily 3 times" is how a dose is given, as well as a run of three days.
fn unambiguous(draft: Draft) -> Result<Draft, Reason> {
    let may_be_a_dose = draft.period == Some((1, Unit::Day))
        && draft.count > Some(1)
        && !draft.has_time_of_day()
        && draft.step.is_none();
    match may_be_a_dose {
        true => Err(Reason::Unclear("give the time or times of day")),
        false => Ok(draft),
    }
}

/// Reads an ISO 8601 date or date and time, and nothing else.
pub fn timestamp(text: &str) -> Result<Draft, Reason> {
    days::iso.parse(text).map_err(|_| Reason::unread(text))
}

fn clause(input: &mut &str) -> Parsed<Draft> {
    // A dash may set a clause apart, but between plain numbers it makes a range.
    if skip(input, "-") && !input.starts_with(char::is_alphabetic) {
        return clock::times.verify(|draft| !clock::is_bare_hour(draft)).parse_next(input);
    }
    alt((repeats::clause, point, zones::named)).parse_next(input)
}

/// A clause that helps to name one point in time.
fn point(input: &mut &str) -> Parsed<Draft> {
    alt((spans::offset, zones::utc_offset, days::clause, clock::times, clock::part_of_day))
        .parse_next(input)
}

/// As many such clauses as follow, for the start or the end of a repeat.
fn points(input: &mut &str) -> Parsed<Draft> {
    let mut draft = point(input)?;
    while let Some(more) =
        attempt(input, |input| preceded(not(repeats::clause), point).parse_next(input))
    {
        draft = draft.merge(more).or(reject())?;
    }
    Ok(draft)
}

/// The time in "actually, make it 4 instead".
pub fn change(text: &str) -> &str {
    let input = &mut &*text;
    while skip(input, "actually|no|sorry|please") {}
    if skip(input, "make it|make that|move it|move that|change it|change that|push it") {
        skip(input, "to");
    }
    input.trim_end_matches(['.', '!']).trim_end_matches(" please").trim_end_matches(" instead")
}

/// How a phrase for a stretch of time opens, and the text that is left.
pub enum Stretch<'a> {
    Last(Span),
    Next(Span),
    Since(&'a str),
    After(&'a str),
    Before(&'a str),
    Until(&'a str),
    Plain(&'a str),
}

pub fn stretch(text: &str) -> Stretch<'_> {
    if let Ok(rolling) = rolling.parse(text) {
        return rolling;
    }
    let input = &mut &*text;
    let opening: fn(_) -> _ = match () {
        () if skip(input, "since") => Stretch::Since,
        () if skip(input, "after") => Stretch::After,
        () if skip(input, "before") => Stretch::Before,
        () if skip(input, "rest of|the rest of|until|till|til|through|up to") => Stretch::Until,
        () => {
            skip(input, "from|between|during|all of|all");
            Stretch::Plain
        }
    };
    let rest = *input;
    match (opening(rest), rest) {
        (Stretch::Until(_), "the day" | "day") => Stretch::Until("today"),
        (Stretch::Until(_), "the week" | "week") => Stretch::Until("this week"),
        (Stretch::Until(_), "the month" | "month") => Stretch::Until("this month"),
        (stretch, _) => stretch,
    }
}

/// "the last 3 days", "past week", "next 2 hours". Plain "last week" is the calendar's week.
fn rolling(input: &mut &str) -> Parsed<Stretch<'static>> {
    skip(input, "in|over|for|during|within|from");
    let definite = skip(input, "the");
    let direction = word("last|past|previous|next|coming|upcoming").parse_next(input)?;
    let may_omit_count = definite || matches!(direction, "past" | "coming" | "upcoming");
    let span = match opt(spans::span).parse_next(input)? {
        Some(span) => span,
        None if may_omit_count => spans::unit(input)?,
        None => return reject(),
    };
    let is_past = matches!(direction, "last" | "past" | "previous");
    Ok(if is_past { Stretch::Last(span) } else { Stretch::Next(span) })
}

/// Each way to cut a phrase into the two ends of a stretch.
pub fn splits(text: &str) -> impl Iterator<Item = (&str, &str)> {
    // No real phrase has more joints, and each one costs a reading of both sides.
    const MAX_SPLITS: usize = 8;
    [" to ", " through ", " thru ", " until ", " till ", " and ", "..", " - ", "/", "-"]
        .into_iter()
        .flat_map(|joint| text.match_indices(joint))
        .filter_map(|(at, joint)| {
            Some((text.get(..at)?.trim(), text.get(at + joint.len()..)?.trim()))
        })
        .take(MAX_SPLITS)
}
