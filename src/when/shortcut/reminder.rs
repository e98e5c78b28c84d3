//! "Remind me … to …", where the time stands wholly before or wholly after the subject.
//!
//! The subject is checked for anything that could be a second time, a condition or a second request.

use super::words::Words;
use super::{Sent, Shortcut};
use crate::when;

const LINKS: &str = "to|about|of|that|re";
const WEEKDAYS: &str =
    "monday|tuesday|wednesday|thursday|friday|saturday|sunday|mon|tue|tues|weds|thu|thur|thurs|fri";
const PLURAL_DAYS: &str =
    "mondays|tuesdays|wednesdays|thursdays|fridays|saturdays|sundays|weekdays|weekends";
const NEAR_DAYS: &str =
    "today|tonight|tonite|tomorrow|tomorow|tommorow|tommorrow|tmrw|tmr|tmw|tomo|2moro|yesterday";
const REPEATS: &str = "every|each|everyday|daily|nightly|hourly|weekly|biweekly|fortnightly|monthly|quarterly|yearly|annually";
const MONTHS: &str = "january|february|march|april|june|july|august|september|october|november|december|feb|apr|aug|sept|oct|nov|dec";
const OTHER_TIME_WORDS: &str = "noon|midday|midnight|morning|afternoon|evening|night|mornings|evenings|nights|weekend|\
    weekday|o'clock|oclock|o clock|pm|a.m|p.m|seconds|min|mins|minute|minutes|hour|hours|hr|hrs|days|week|weeks|month|\
    months|year|years|a day|twice|later|sat at|sun at|wed at|lunchtime|dinnertime|bedtime|at lunch|at dinner|\
    at breakfast|first thing|sunrise|sunset|dawn|dusk";
/// These are dates only beside a number: "5 may", "sat 3pm".
const AMBIGUOUS: &str = "jan|mar|may|jun|jul|sep|wed|sat|sun";
/// A subject that starts with one of these needs no "to".
const ERRANDS: &str = "call|ring|phone|buy|get|take|pick up|pay|check|feed|water|walk|bring|order|\
    clean|wash|charge|submit|renew|return|cancel|drink|stretch|leave|turn on|turn off";

/// Words that are a whole time.
enum Time<'a> {
    Ahead(Words<'a>),
    Passed,
}

/// A subject and its time.
type Request<'a> = (Words<'a>, Time<'a>);

pub fn recognise(words: Words, sent: Sent) -> Option<Shortcut> {
    let persistent = words.without_ending("until done|until i do it|until it's done|till done");
    let (before, rest) =
        persistent.cuts().find_map(|(before, rest)| Some((before, opener(rest)?)))?;
    let nag = persistent.len() < words.len() || words.contains("nag me|keep reminding me");

    let (subject, reading) = if before.is_empty() {
        time_first(rest, sent).or_else(|| time_last(rest, sent))?
    } else {
        (subject_after_time(rest)?, read(before, sent)?)
    };
    if !stands_alone(subject) || ends_in_time(subject, sent) {
        return None;
    }
    Some(match reading {
        Time::Ahead(time) => {
            Shortcut::Remind { text: subject.text().into(), when: time.text().into(), nag }
        }
        Time::Passed => Shortcut::Passed,
    })
}

fn opener(words: Words<'_>) -> Option<Words<'_>> {
    let verb = words
        .skip("please|pls")
        .skip("don't forget to|dont forget to|be sure to")
        .after("remind me|remindme|nag me|keep reminding me");
    verb.or_else(|| {
        let noun =
            words.skip("set|set up|create|add|make|send me|give me|i need").skip("a|an|new|a new");
        Some(noun.skip("repeating|recurring|event").after("reminder")?.skip("for me"))
    })
}

fn read(time: Words<'_>, sent: Sent) -> Option<Time<'_>> {
    // "at 350" is as likely an oven, and a lone number is no time at all.
    let is_number = |key: &str| key.bytes().all(|byte| byte.is_ascii_digit());
    let is_measure = time.keys().next_back().is_some_and(|key| key.len() == 3 && is_number(key));
    if is_measure
        || time.keys().all(is_number)
        || time.contains("yesterday|ago|last night|now") && !time.contains("from now")
    {
        return None;
    }
    match when::parse(time.text(), sent.now, sent.zone) {
        Ok(_) => Some(Time::Ahead(time)),
        Err(refusal) => refusal.is_past().then_some(Time::Passed),
    }
}

/// Whether the grammar finds a time at the end of a subject, in whatever spelling.
fn ends_in_time(subject: Words, sent: Sent) -> bool {
    subject.cuts().any(|(_, end)| read(end, sent).is_some())
}

/// "… at 5 to call mom". The longest time wins, so that "ten to six to leave" is 5:50.
fn time_first(words: Words<'_>, sent: Sent) -> Option<Request<'_>> {
    words.cuts().rev().find_map(|(time, rest)| Some((subject_after_time(rest)?, read(time, sent)?)))
}

fn subject_after_time(words: Words<'_>) -> Option<Words<'_>> {
    let subject = linked(words, LINKS)?;
    // "the 5pm train" and "tomorrow's exam" describe a thing, so they cannot be a second time.
    let second_time = subject.cuts().any(|(before, rest)| {
        let describes = before.ends_with("the|my|a|our")
            && rest.len() > 1
            && !before.ends_with("in the|on the");
        starts_time_word(rest) && !describes
    });
    let conditional = subject
        .cuts()
        .any(|(before, rest)| rest.starts_with("if|unless") && !before.ends_with("check|see|ask"));
    let continues_time = subject.keys().next().is_some_and(is_hour);
    (!second_time && !conditional && !continues_time).then_some(subject)
}

/// "… to call mom at 5". Here the time might belong to the errand, so less is sure.
fn time_last(words: Words<'_>, sent: Sent) -> Option<Request<'_>> {
    let words = linked(words, LINKS).or_else(|| words.after("for"))?;
    let mut cuts = words.cuts().filter(|(_, time)| opens_time(*time));
    let (subject, time, reading) =
        cuts.find_map(|(subject, time)| Some((subject, time, read(time, sent)?)))?;
    // "call mom on her birthday at 9" names a day that only the person knows.
    let has_occasion = subject.cuts().any(|(before, rest)| {
        before.len() >= 2 && rest.len() >= 2 && rest.starts_with("on|next|during")
    });
    // "keep the thermostat at 19"
    let is_level =
        time.after("at").is_some_and(|rest| rest.text().parse().is_ok_and(|n: u8| n > 12));
    // In "call Bob 5 tomorrow" the number may be the hour.
    let ends_in_number = subject.keys().next_back().is_some_and(|key| {
        is_hour(key) || (key.len() <= 4 && key.bytes().all(|byte| byte.is_ascii_digit()))
    });
    let unsure = mentions_time(subject)
        || has_occasion
        || is_level
        || ends_in_number
        || subject
            .keys()
            .any(|key| key.ends_with("day's") || matches!(key, "tomorrow's" | "tonight's"))
        || subject.contains(
            "before|after|when|whenever|if|unless|until|till|once|while|because|due|expires",
        )
        || subject.contains("book|schedule|reschedule|reserve|move|postpone|arrange")
        || subject.ends_with(
            "to|for|from|by|of|at|the|a|an|and|or|than|is|was|not|since|about|last|next|this",
        )
        || subject.ends_with("first|second|third|fourth|other|following|coming|that")
        || subject.ends_with("early|late|sometime|maybe|except|starting|christmas|xmas")
        || subject.ends_with("black|good|cyber|easter|ash|palm");
    (!unsure).then_some((subject, reading))
}

/// The subject after its linking word. "I need to …" and "call …" need none.
fn linked<'a>(words: Words<'a>, links: &str) -> Option<Words<'a>> {
    let needs_none =
        words.starts_with("i need|i have|there is|there's") || words.starts_with(ERRANDS);
    words.after(links).or(needs_none.then_some(words))
}

/// Whether a time that follows the subject may begin here. "for 7pm" and "by Friday" may not.
fn opens_time(words: Words) -> bool {
    let after_on = words
        .after("on|in")
        .is_some_and(|rest| !rest.starts_with(NEAR_DAYS) && !rest.starts_with(REPEATS));
    let leads = [
        WEEKDAYS,
        PLURAL_DAYS,
        NEAR_DAYS,
        REPEATS,
        MONTHS,
        "at|around|@|this|next|noon|the day after|a week",
    ];
    after_on
        || leads.iter().any(|pattern| words.starts_with(pattern))
        || starts_clock(words)
        || starts_date(words)
}

pub fn mentions_time(words: Words) -> bool {
    words.cuts().any(|(_, rest)| starts_time_word(rest))
}

fn starts_time_word(words: Words) -> bool {
    let lists = [WEEKDAYS, PLURAL_DAYS, NEAR_DAYS, REPEATS, MONTHS, OTHER_TIME_WORDS];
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
fn starts_date(words: Words) -> bool {
    let is_number = |words: Words| words.text().starts_with(|c: char| c.is_ascii_digit());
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
fn starts_clock(words: Words) -> bool {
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

fn is_hour(key: &str) -> bool {
    const HOURS: &str = "one two three four five six seven eight nine ten eleven twelve";
    key.parse::<u8>().is_ok_and(|hour| hour <= 24) || HOURS.split(' ').any(|hour| hour == key)
}

/// Whether saying the subject back, by itself, is all that was wanted.
fn stands_alone(subject: Words) -> bool {
    let refers_back = subject.skip("do|about").is("this|that|it|these|them|this one|that one");
    let wants_lookup = subject.starts_with("what|what's|whats|who|where|when|which|why|how|whether|any|all|everything")
        || subject.skip("my|the").is("calendar|schedule|agenda|meetings|events|appointments|emails|inbox|weather|news|tasks|list")
        || subject.contains("send me|tell me|text me|give me|show me|let me know");
    let has_words = subject.text().contains(char::is_alphanumeric);
    has_words && !refers_back && !wants_lookup && !asks_for_more(subject)
}

/// Whether a second sentence or a second request follows.
pub fn asks_for_more(words: Words) -> bool {
    const REQUESTS: &str = "add|also|again|what|what's|show|list|set|delete|remove|cancel|remember|forget|can you|put|repeat|nag|keep";
    let sentences = words.text().match_indices(". ").any(|(at, _)| {
        let before =
            words.text().get(..at).unwrap_or_default().rsplit(' ').next().unwrap_or_default();
        !matches!(before.to_lowercase().as_str(), "dr" | "mr" | "mrs" | "ms" | "st" | "prof")
    });
    sentences
        || words.text().contains(['?', ';'])
        || words.text().contains("! ")
        || words.contains("remind|reminder|also")
        || words.cuts().any(|(_, rest)| {
            rest.after("and|then|and then").is_some_and(|next| next.starts_with(REQUESTS))
        })
}
