//! Spots words that may belong to a time. It errs towards yes, which only costs a model call.

use super::words::Typed;

const WEEKDAYS: &str =
    "monday|tuesday|wednesday|thursday|friday|saturday|sunday|mon|tue|tues|weds|thu|thur|thurs|fri";
const PLURAL_DAYS: &str = "mondays|tuesdays|wednesdays|thursdays|fridays|saturdays|sundays|weekdays|weekends|weeknights|wkdays|wknds";
const NEAR_DAYS: &str = "today|tonight|tonite|tomorrow|tomorow|tommorow|tommorrow|tmrw|tmr|tmw|tmro|tomo|tomoz|2moro|2mrw|2nite|yesterday";
const REPEATS: &str = "every|each|everyday|daily|nightly|hourly|weekly|biweekly|fortnightly|monthly|quarterly|yearly|annually";
const MONTHS: &str = "january|february|march|april|june|july|august|september|october|november|december|feb|apr|aug|sept|oct|nov|dec";
const OTHER_TIME_WORDS: &str = "noon|midday|midnight|morning|afternoon|evening|night|mornings|evenings|nights|weekend|\
    weekday|o'clock|oclock|o clock|pm|a.m|p.m|seconds|min|mins|minute|minutes|hour|hours|hr|hrs|days|week|weeks|month|\
    months|year|years|a day|twice|later|sat at|sun at|wed at|lunchtime|dinnertime|bedtime|at lunch|at dinner|\
    at breakfast|first thing|sunrise|sunset|dawn|dusk|after work|after school|after lunch|\
    after dinner|before bed|wknd|nite|weeknight|eod|eow";
/// Loose times that may follow a subject.
const OCCASIONS: &str = "first thing|lunchtime|dinnertime|before breakfast|after breakfast|before lunch|\
    after lunch|before dinner|after dinner|before bed|with breakfast|with lunch|with dinner|\
    the day before|the night before|the morning of";
/// These are dates only beside a number: "5 may", "sat 3pm".
const AMBIGUOUS: &str = "jan|mar|may|jun|jul|sep|wed|sat|sun";

/// Whether a time that follows the subject may begin here. "for 7pm" and "by Friday" may not.
pub fn opens_time(words: Typed) -> bool {
    let after_on = words
        .after("on|in")
        .is_some_and(|rest| !rest.starts_with(NEAR_DAYS) && !rest.starts_with(REPEATS));
    let leads = [
        WEEKDAYS,
        PLURAL_DAYS,
        NEAR_DAYS,
        REPEATS,
        MONTHS,
        OCCASIONS,
        "at|around|@|this|next|noon|the day after|a week|over the weekend",
    ];
    after_on
        || leads.iter().any(|pattern| words.starts_with(pattern))
        || starts_clock(words)
        || starts_date(words)
}

pub fn mentions_time(words: Typed) -> bool {
    words.cuts().any(|(_, rest)| starts_time_word(rest))
}

pub fn starts_time_word(words: Typed) -> bool {
    let lists = [WEEKDAYS, PLURAL_DAYS, NEAR_DAYS, REPEATS, MONTHS, OCCASIONS, OTHER_TIME_WORDS];
    let led_number = words.after("at|by|around|@|on|on the").and_then(|rest| rest.keys().next());
    let is_date = |key: &str| key.starts_with(|c: char| c.is_ascii_digit()) && key.contains('/');
    lists.iter().any(|pattern| words.starts_with(pattern))
        || starts_clock(words)
        || led_number
            .is_some_and(|key| is_hour(key) || key.starts_with(|c: char| c.is_ascii_digit()))
        || starts_date(words)
        || words.keys().next().is_some_and(|key| is_date(key) || is_misspelt_day(key))
}

/// "the 15th", "5 may", "jan 5", "sat 3pm".
fn starts_date(words: Typed) -> bool {
    let is_number = |words: Typed| words.text().starts_with(|c: char| c.is_ascii_digit());
    let second = words.cuts().nth(1).map(|(_, rest)| rest);
    let is_ordinal = words.skip("the").keys().next().is_some_and(|key| {
        let suffix = key.trim_start_matches(|c: char| c.is_ascii_digit());
        suffix != key && matches!(suffix, "st" | "nd" | "rd" | "th")
    });
    is_ordinal
        || words.after(AMBIGUOUS).is_some_and(is_number)
        || (is_number(words)
            && second.is_some_and(|it| it.starts_with(AMBIGUOUS) || it.starts_with(MONTHS)))
}

/// "tomorro", "wendsday".
fn is_misspelt_day(key: &str) -> bool {
    let mut days = WEEKDAYS.split('|').chain(["tomorrow", "tonight"]).filter(|day| day.len() >= 6);
    let is_near = |day: &str| strsim::damerau_levenshtein(key, day) <= (day.len() - 2) / 3;
    // "Friday's report" describes a thing.
    !key.contains('\'') && days.any(is_near)
}

/// "5pm", "5:30", "five pm", "twelve o'clock".
fn starts_clock(words: Typed) -> bool {
    let mut keys = words.keys();
    let (first, second) = (keys.next().unwrap_or_default(), keys.next().unwrap_or_default());
    let digits = first.trim_start_matches('@');
    let suffix = digits.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, ':' | '.'));
    let is_numeric = digits.starts_with(|c: char| c.is_ascii_digit());
    (is_numeric
        && (matches!(suffix, "am" | "pm" | "a.m" | "p.m")
            || digits.contains(':')
            || digits != first))
        || (is_hour(first)
            && matches!(second, "am" | "pm" | "a.m" | "p.m" | "o'clock" | "oclock" | "o"))
}

pub fn is_hour(key: &str) -> bool {
    const HOURS: &str = "one two three four five six seven eight nine ten eleven twelve";
    key.parse::<u8>().is_ok_and(|hour| hour <= 24) || HOURS.split(' ').any(|hour| hour == key)
}
