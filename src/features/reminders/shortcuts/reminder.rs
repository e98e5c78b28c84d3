//! "Remind me … to …", where the time stands wholly before or wholly after the subject.
//!
//! The subject is checked for anything that could be a second time, a condition or a second request.

use super::meaning::ReminderShortcut;
use crate::{
    engine::command::{
        Sent, Words, asks_for_more, is_hour, mentions_time, opens_time, starts_time_word,
    },
    when,
};

const LINKS: &str = "to|about|of|that|re|-";
/// A subject that starts with one of these needs no "to".
const ERRANDS: &str = "call|ring|phone|buy|get|take|pick up|pay|check|feed|water|walk|bring|order|\
    clean|wash|charge|submit|renew|return|cancel|drink|stretch|leave|turn on|turn off";
const OCCASIONS: &str = "breakfast|lunch|dinner|drinks|party|meeting|appointment|game|trip";

/// Words that are a whole time.
enum Time<'a> {
    Ahead(Words<'a>),
    Passed,
}

/// A subject and its time.
type Request<'a> = (Words<'a>, Time<'a>);

pub fn recognise(words: Words, sent: Sent) -> Option<ReminderShortcut> {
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
            ReminderShortcut::Remind { text: subject.text().into(), when: time.text().into(), nag }
        }
        Time::Passed => ReminderShortcut::Passed,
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
        // "… and in 40 to take it out"
        let starts_again = before.ends_with("and|then") && rest.starts_with("in");
        (starts_time_word(rest) && !describes) || starts_again
    });
    let conditional = subject
        .cuts()
        .any(|(before, rest)| rest.starts_with("if|unless") && !before.ends_with("check|see|ask"));
    let continues_time = subject.keys().next().is_some_and(is_hour);
    (!second_time && !conditional && !continues_time).then_some(subject)
}

/// "… to call mom at 5". Here the time might belong to the errand, so less is sure.
fn time_last(words: Words<'_>, sent: Sent) -> Option<Request<'_>> {
    let is_clause = words.starts_with("that");
    let words = linked(words, LINKS).or_else(|| words.after("for"))?;
    let mut cuts = words.cuts().filter(|(_, time)| opens_time(*time));
    let (subject, time, reading) =
        cuts.find_map(|(subject, time)| Some((subject, time, read(time, sent)?)))?;
    // "leave a quarter past five pm". In "turn it on tomorrow" the one word changes nothing.
    let starts_sooner = words
        .cuts()
        .take(subject.len())
        .any(|(_, longer)| longer.skip("on|in").len() > time.len() && read(longer, sent).is_some());
    let unsure = starts_sooner
        || holds_part_of_time(subject)
        || time_is_the_errands(subject, time)
        || tells_of_event(subject, is_clause);
    (!unsure).then_some((subject, reading))
}

/// Whether some of the time may have been left behind in the subject.
fn holds_part_of_time(subject: Words) -> bool {
    // "call mom on her birthday at 9" names a day that only the person knows.
    let has_occasion = subject.cuts().any(|(before, rest)| {
        before.len() >= 2 && rest.len() >= 2 && rest.starts_with("on|next|during")
    });
    // "call Bob 5 tomorrow"
    let ends_in_number = subject.keys().next_back().is_some_and(|key| {
        is_hour(key) || (key.len() <= 4 && key.bytes().all(|byte| byte.is_ascii_digit()))
    });
    mentions_time(subject)
        || has_occasion
        || ends_in_number
        || subject
            .keys()
            .any(|key| key.ends_with("day's") || matches!(key, "tomorrow's" | "tonight's"))
        || subject.contains("before|after|when|whenever|if|unless|until|till|once|while")
        || subject.ends_with("to|for|from|by|of|at|the|a|an|and|or|than|not|since|about|past")
        || subject.ends_with("last|next|this|first|second|third|fourth|other|following|coming|that")
        || subject.ends_with("early|late|sometime|maybe|except|starting")
        || subject.ends_with("black|good|cyber|easter|ash|palm")
        || subject.ends_with("day|eve|christmas|xmas|thanksgiving|halloween|new years|new year's")
}

/// Whether the time may be that of the thing itself, so that a reminder then would come too late.
fn time_is_the_errands(subject: Words, time: Words) -> bool {
    // "keep the thermostat at 19"
    let is_level =
        time.after("at").is_some_and(|rest| rest.text().parse().is_ok_and(|n: u8| n > 12));
    // "get tickets for the game on Saturday", but not "cancel the trial in 29 days".
    let prepares = subject.contains("cancel|confirm|invite|tell")
        || subject.contains("for the|for my|for our|for his|for her|for their")
        || (subject.starts_with("prepare|prep|study|pack|get ready") && subject.contains("for"))
        || (subject.contains("about") && subject.ends_with(OCCASIONS));
    is_level
        || (prepares && !time.starts_with("in|every|daily"))
        || subject.contains("book|schedule|reschedule|reserve|move|postpone|arrange|because|due")
        || subject.contains("expires|opens|closes|starts|ends|leaves|arrives|flight")
        || subject.contains("catch|board|attend|arrive|be at|be there")
        || subject.ends_with("is|was")
}

/// "I have an appointment at noon" says when the appointment is. "I have to call at noon" is an
/// errand.
fn tells_of_event(subject: Words, is_clause: bool) -> bool {
    let is_errand = subject
        .after("i|we")
        .is_some_and(|rest| rest.starts_with("need|have to|must|should|gotta|want to"));
    (is_clause || subject.starts_with("i|there is|there's")) && !is_errand
}

/// The subject after its linking word. "I need to …" and "call …" need none.
fn linked<'a>(words: Words<'a>, links: &str) -> Option<Words<'a>> {
    let needs_none =
        words.starts_with("i need|i have|there is|there's") || words.starts_with(ERRANDS);
    words.after(links).or(needs_none.then_some(words))
}

/// Whether saying the subject back, by itself, is all that was wanted.
fn stands_alone(subject: Words) -> bool {
    let refers_back = subject.skip("do|about").is("this|that|it|these|them|this one|that one");
    let wants_lookup = subject.starts_with("what|what's|whats|who|where|when|which|why|how|whether|any|all|everything")
        || subject.skip("my|the").is("calendar|schedule|agenda|meetings|events|appointments|emails|inbox|weather|news|tasks|list")
        || subject.contains("send me|tell me|text me|give me|show me|let me know");
    let has_words = subject.text().contains(char::is_alphanumeric);
    let thinks_again = subject
        .contains("actually|no wait|wait no|i mean|scratch that|never mind|nvm|jk")
        || subject
            .cuts()
            .any(|(_, rest)| rest.after("no|or").is_some_and(|it| it.keys().any(is_hour)));
    has_words && !thinks_again && !refers_back && !wants_lookup && !asks_for_more(subject)
}
