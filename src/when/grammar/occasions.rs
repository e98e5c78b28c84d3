//! Times that are named by the routine of a day: "lunchtime", "first thing", "late afternoon".

use super::words::{Parsed, lookup, require, skip};
use crate::when::draft::Draft;
use crate::when::local::{HOUR, MINUTE};
use crate::when::refusal::Reason;
use crate::when::time_of_day::{DayPart, Occasion, Stage, Time};

/// The usual time, then the start and the end of a search. 1730 is half past five.
const fn at(usual: i64, from: i64, until: i64) -> Occasion {
    const fn seconds(time: i64) -> i64 {
        time / 100 * HOUR + time % 100 * MINUTE
    }
    Occasion { usual: seconds(usual), from: seconds(from), until: seconds(until) }
}

pub fn occasion(input: &mut &str) -> Parsed<Occasion> {
    const NAMES: [(&str, Occasion); 9] = [
        ("first thing|1st thing", at(800, 0, 1000)),
        ("before work|before school", at(730, 0, 900)),
        ("start of day|start of the day|start of business", at(900, 900, 1000)),
        ("after school", at(1530, 1500, 2400)),
        ("cob|eob|close of business|end of business|end of the workday", at(1700, 1700, 1800)),
        ("after work", at(1730, 1700, 2400)),
        ("before bed|before bedtime|before i go to bed", at(2130, 2000, 2400)),
        ("bedtime|bed time|bed", at(2200, 2200, 2400)),
        ("last thing at night", at(2200, 2200, 2400)),
    ];
    lookup(input, &NAMES).or_else(|_| meal(input))
}

fn meal(input: &mut &str) -> Parsed<Occasion> {
    /// Before, at and after each meal.
    const MEALS: [(&str, [Occasion; 3]); 3] = [
        (
            "breakfast|breakfast time|breakfasttime",
            [at(730, 0, 800), at(800, 800, 900), at(900, 900, 1200)],
        ),
        (
            "lunch|lunchtime|lunch time|lunch-time|lunch break|my lunch break",
            [at(1130, 0, 1200), at(1200, 1200, 1400), at(1300, 1300, 1800)],
        ),
        (
            "dinner|dinnertime|dinner time|dinner-time|supper|suppertime|supper time",
            [at(1730, 1200, 1800), at(1800, 1800, 2000), at(1900, 1900, 2400)],
        ),
    ];
    let is_before = skip(input, "before|just before|right before");
    let is_after = skip(input, "after|just after|right after");
    require(!(is_before && is_after))?;
    skip(input, "with|during|over");
    let [before, during, after] = lookup(input, &MEALS)?;
    Ok(match () {
        () if is_before => before,
        () if is_after => after,
        () => during,
    })
}

/// The "early" of "early tomorrow morning", which need not stand beside its part of the day.
pub fn stage(input: &mut &str) -> Parsed<Draft> {
    const STAGES: [(&str, Stage); 3] = [
        ("early|bright and early", Stage::Early),
        ("mid|mid-", Stage::Middle),
        ("late", Stage::Late),
    ];
    skip(input, "in the|in|by|around");
    Ok(Draft { stage: Some(lookup(input, &STAGES)?), ..Draft::default() })
}

/// Turns a stage and a part of the day into a time, unless the phrase gave an hour too.
pub fn settle_stage(mut draft: Draft) -> Result<Draft, Reason> {
    const VAGUE: Reason = Reason::Unclear(|| phrase!(time_hint_day_and_time));
    let Some(stage) = draft.stage.take() else { return Ok(draft) };
    // "early Friday" is its morning, but "early next week" names no day.
    let on_a_day = draft.day.is_some()
        || draft.dates.is_some()
        || (draft.weekdays.is_some() && !draft.weekend);
    let part = draft.part.or((on_a_day && stage == Stage::Early).then_some(DayPart::Morning));
    let occasion = match (part.ok_or(VAGUE)?, stage) {
        (DayPart::Morning, Stage::Early) => at(700, 0, 900),
        (DayPart::Morning, Stage::Middle) => at(1000, 900, 1100),
        (DayPart::Morning, Stage::Late) => at(1100, 1000, 1200),
        (DayPart::Afternoon, Stage::Early) => at(1300, 1200, 1500),
        (DayPart::Afternoon, Stage::Middle) => at(1500, 1400, 1600),
        (DayPart::Afternoon, Stage::Late) => at(1600, 1500, 1800),
        (DayPart::Evening, Stage::Early) => at(1700, 1700, 1900),
        (DayPart::Evening, Stage::Middle) | (DayPart::Night, Stage::Early) => at(1900, 1800, 2100),
        (DayPart::Evening, Stage::Late) => at(2100, 2000, 2400),
        (DayPart::Night, Stage::Late) => at(2200, 2100, 2400),
        (DayPart::Night, Stage::Middle) => return Err(VAGUE),
    };
    let times = draft.times.take().or(Some(vec![Time::Occasion(occasion)]));
    Ok(Draft { times, part, ..draft })
}
