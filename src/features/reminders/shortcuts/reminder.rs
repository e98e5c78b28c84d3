//! "Remind me … to …", where the time stands before the subject or after it, or the day before it
//! and the hour after it.
//!
//! The subject is checked for anything that could be a second time, a condition or a second request.

use super::meaning::ReminderShortcut;
use crate::{
    engine::command::{
        Sent, Typed, asks_for_more, is_hour, mentions_time, opens_time, starts_time_word,
    },
    when,
};

const LINKS: &str = "to|about|of|that|re|-";
/// A subject that starts with one of these needs no "to".
const ERRANDS: &str = "call|ring|phone|buy|get|take|pick up|pay|check|feed|water|walk|bring|order|\
    clean|wash|charge|submit|renew|return|cancel|drink|stretch|leave|turn on|turn off|\
    go to|text|email|make|put|print|defrost|start|grab|drop off|lock";
const OCCASIONS: &str = "breakfast|lunch|dinner|drinks|party|meeting|appointment|game|trip";
/// A subject with no linking word is not trusted if it starts with one of these. They carry the
/// time on, make a sentence of it, or are only chat.
const NO_SUBJECT: &str = "a|an|at|on|in|by|for|from|with|without|before|after|around|until|till|til|\
    through|during|as|than|and|or|but|so|then|not|no|nor|if|unless|when|while|because|except|via|\
    using|like|is|was|are|will|would|should|can|could|do|does|did|don't|dont|i|i'm|im|i'll|you|u|we|\
    he|she|they|it|it's|its|this|that|that's|these|those|here|there|ok|okay|k|yes|yeah|yep|please|pls|\
    plz|thanks|thank|thx|ty|lol|haha|too|again|instead|though|tho|only|just|maybe|perhaps|probably|\
    sharp|exactly|latest|early|earlier|late|soon|sometime|once|one|same|next|last|half|quarter|ish|\
    now|anyway|either|both|onwards|onward|going|starting|ending|sorry|oops|wait|nope|bro|dude|man|\
    buddy|mate|something|stuff|cause|cuz|coz|cos|bc|since|over|local|repeating|forever|more|myself|\
    back|right|say|floor";
const MEALS: &str = "breakfast|lunch|dinner|supper|bed";

/// Words that are a whole time.
enum Time {
    Ahead(String),
    Passed,
}

/// A subject and its time.
type Request<'a> = (Typed<'a>, Time);

pub fn recognise(words: Typed, sent: Sent) -> Option<ReminderShortcut> {
    let persistent = words.without_ending("until done|until i do it|until it's done|till done");
    let (before, opening, rest) =
        persistent.cuts().find_map(|(before, rest)| Some((before, rest, opener(rest)?)))?;
    let nag = persistent.len() < words.len() || words.contains("nag me|keep reminding me");
    // "Reminder: dentist tomorrow 3pm" may be a forwarded notice and no request.
    let may_be_terse = !opening.skip("a|new").starts_with("reminder");

    let (subject, reading) = if before.is_empty() {
        time_first(rest, sent)
            .or_else(|| time_last(rest, sent))
            .or_else(|| day_first_hour_last(rest, sent))
            .or_else(|| terse(rest, sent).filter(|_| may_be_terse))?
    } else if opening.is("remind me") {
        // "I need to call mom at 5, remind me"
        time_last(Some(before).filter(|it| it.starts_with("i need to|i have to"))?, sent)?
    } else {
        (subject_after_time(rest)?, read(before, sent)?)
    };
    if !stands_alone(subject) || ends_in_time(subject, sent) {
        return None;
    }
    Some(match reading {
        Time::Ahead(when) => ReminderShortcut::Remind { text: subject.text().into(), when, nag },
        Time::Passed => ReminderShortcut::Passed,
    })
}

fn opener(words: Typed<'_>) -> Option<Typed<'_>> {
    let verb = words
        .skip("please|pls")
        .skip("don't forget to|dont forget to|be sure to")
        .after("remind me|remindme|remnd me|remid me|nag me|keep reminding me|don't let me forget|dont let me forget");
    verb.or_else(|| {
        let noun =
            words.skip("set|set up|create|add|make|send me|give me|i need").skip("a|an|new|a new");
        Some(noun.skip("repeating|recurring|event").after("reminder")?.skip("for me"))
    })
}

fn read(time: Typed, sent: Sent) -> Option<Time> {
    // In "make dinner" and "tomorrow lunch money" the meal is no time.
    let has_bare_meal = time.cuts().any(|(before, rest)| {
        rest.starts_with(MEALS)
            && !rest.skip(MEALS).starts_with("time")
            && !before.ends_with("at|around|before|after|with|and")
            && !before.ends_clause()
    });
    // Working hours differ too much from person to person.
    if has_bare_meal
        || time.contains("work|school") && !time.contains("work day|work days")
        || time.keys().all(is_number)
        || time.contains("yesterday|ago|last night|now") && !time.contains("from now")
    {
        return None;
    }
    // The last dot of "12.11." is part of the date.
    let is_dotted = time.keys().next_back().is_some_and(|key| {
        key.split_once('.').is_some_and(|(day, month)| is_number(day) && is_number(month))
    });
    let typed = time.typed().trim_end_matches([',', ':', '!', '?']);
    read_phrase(if is_dotted { typed } else { time.text() }.to_owned(), sent)
}

fn read_phrase(phrase: String, sent: Sent) -> Option<Time> {
    match when::parse(&phrase, sent.now, sent.zone) {
        Ok(_) => Some(Time::Ahead(phrase)),
        Err(refusal) => refusal.is_past().then_some(Time::Passed),
    }
}

fn is_number(key: &str) -> bool {
    key.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the grammar finds a time at the end of a subject, in whatever spelling.
fn ends_in_time(subject: Typed, sent: Sent) -> bool {
    !subject.ends_with("for christmas|for xmas|for halloween")
        && subject.cuts().any(|(_, end)| read(end, sent).is_some())
}

/// "… at 5 to call mom". The longest time wins, so that "ten to six to leave" is 5:50.
fn time_first(words: Typed<'_>, sent: Sent) -> Option<Request<'_>> {
    words.cuts().rev().find_map(|(time, rest)| Some((subject_after_time(rest)?, read(time, sent)?)))
}

fn subject_after_time(words: Typed<'_>) -> Option<Typed<'_>> {
    linked(words, LINKS).filter(|subject| has_no_second_time(*subject))
}

fn has_no_second_time(subject: Typed) -> bool {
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
    !second_time && !conditional && !continues_time
}

/// "… tomorrow to call mom at 5".
fn day_first_hour_last(words: Typed<'_>, sent: Sent) -> Option<Request<'_>> {
    let (day, errand) = words.cuts().rev().find_map(|(day, rest)| {
        Some((day, linked(rest, "to")?)).filter(|_| read(day, sent).is_some())
    })?;
    let (subject, hour) = split_before_time(errand, false, sent)?;
    let only_an_hour = hour.after("at|@").is_some_and(|clock| {
        clock.without_ending("am|pm|a.m|p.m|o'clock|oclock").len() == 1 && !clock.contains("night")
    });
    // "set the alarm at 6" is for 6, and is to be done sooner.
    if when::names_time(day.text(), sent.zone) || !only_an_hour || subject.contains("set|alarm") {
        return None;
    }
    Some((subject, read_phrase(format!("{} {}", day.typed(), hour.text()), sent)?))
}

/// "… every tues at 7pm bins" or "… dentist thurs 330", with no word to link the two.
fn terse(words: Typed<'_>, sent: Sent) -> Option<Request<'_>> {
    let (time, subject) = match words.cuts().rev().find(|(time, _)| read(*time, sent).is_some()) {
        Some((time, rest)) => ends_clearly(time, rest, sent).then_some((time, rest))?,
        None => split_before_time(words, false, sent).map(|(subject, time)| (time, subject))?,
    };
    // "remind me Sam's address today" asks a question.
    let reading = read(time, sent).filter(|reading| matches!(reading, Time::Ahead(_)))?;
    is_bare_subject(subject).then_some((subject, reading))
}

/// Whether `time` is surely a time, and takes none of its words from the subject or leaves any there.
fn ends_clearly(time: Typed, subject: Typed, sent: Sent) -> bool {
    let has_digit = |key: &str| key.contains(|c: char| c.is_ascii_digit());
    // "sun cream", "daily standup" and "Friday night lights" only look as if they began with a time.
    let ends_firmly = time.typed().ends_with([',', ':'])
        || time.keys().next_back().is_some_and(has_digit)
        || (time.text().ends_with("day") && time.keys().any(has_digit))
        || time.ends_with("am|pm|a.m|p.m|noon|midnight|o'clock|today|tonight|tomorrow|tmrw|tmr")
        || time.ends_with("in the morning|in the afternoon|in the evening|at night|lunchtime")
        || time.starts_with("in|every|on|tomorrow morning|tomorrow night|tomorrow evening");
    // "tomorrow 2 eggs", "1/2 cup sugar"
    let may_be_amount =
        !time.text().contains(|c: char| c.is_alphabetic() || matches!(c, ':' | '@'))
            || time.cuts().any(|(before, last)| {
                last.len() == 1 && last.keys().all(is_hour) && !before.ends_with("at|@")
            });
    // "tomorrow lunch call mom" may hold a time, and "for tomorrow interview" is the event's own day.
    let may_mean_more = !when::names_time(time.text(), sent.zone)
        && (subject.starts_with(MEALS) || time.starts_with("for"));
    ends_firmly && !may_be_amount && !may_mean_more && has_no_second_time(subject)
}

/// Whether words that nothing announces as a subject can only be one.
fn is_bare_subject(subject: Typed) -> bool {
    let first = subject.text().split(' ').next().unwrap_or_default();
    let may_be_zone = subject.contains("time|timezone|zone|ist")
        || (first.len() <= 4 && first.ends_with('T'))
        || when::find_zone(first).is_some();
    // "fiveish", "teatime", "indefinitely"
    let may_be_when = ["ish", "time", "ly"].iter().any(|ending| first.ends_with(ending));
    let is_chat = subject.contains("is|are|was|i|i'll|you|same|forget") || subject.is_question();
    let is_no_errand = subject.starts_with(NO_SUBJECT)
        || subject.starts_with(LINKS)
        || subject.contains("street|st|avenue|ave|road|rd");
    first.starts_with(char::is_alphabetic)
        && !(is_no_errand || may_be_zone || may_be_when || is_chat)
}

/// "… to call mom at 5". Here the time might belong to the errand, so less is sure.
fn time_last(words: Typed<'_>, sent: Sent) -> Option<Request<'_>> {
    let is_clause = words.starts_with("that");
    let words = linked(words, LINKS).or_else(|| words.after("for"))?;
    let (subject, time) = split_before_time(words, is_clause, sent)?;
    Some((subject, read(time, sent)?))
}

/// A subject, and the time that follows it.
fn split_before_time(
    words: Typed<'_>,
    is_clause: bool,
    sent: Sent,
) -> Option<(Typed<'_>, Typed<'_>)> {
    let (subject, time) =
        words.cuts().find(|(_, time)| opens_time(*time) && read(*time, sent).is_some())?;
    // "leave a quarter past five pm". In "turn it on tomorrow" the one word changes nothing.
    let starts_sooner = words
        .cuts()
        .take(subject.len())
        .any(|(_, longer)| longer.skip("on|in").len() > time.len() && read(longer, sent).is_some());
    let unsure = starts_sooner
        || holds_part_of_time(subject)
        || time_is_the_errands(subject, time)
        || may_be_measure(subject, time)
        || tells_of_event(subject, is_clause);
    (!unsure).then_some((subject, time))
}

/// "bake it at 350" and "pay Bob Friday 1200" end in amounts, but "dentist thurs 330" does not.
fn may_be_measure(subject: Typed, time: Typed) -> bool {
    let is_cooking = subject.contains("bake|oven|preheat|heat|roast|cook|grill");
    time.cuts().any(|(before, rest)| {
        let Some(key) = rest.keys().next().filter(|key| is_number(key)) else { return false };
        let is_quarter = ["15", "30", "45"].iter().any(|minutes| key.ends_with(minutes));
        match key.len() {
            _ if rest.len() > 1 && !rest.skip(key).starts_with("today|tonight|tomorrow|on") => {
                false
            }
            3 => is_cooking || !is_quarter,
            4 => !is_quarter && !before.ends_with("at|@") && !key.starts_with(['0', '2']),
            _ => false,
        }
    })
}

/// Whether some of the time may have been left behind in the subject.
fn holds_part_of_time(subject: Typed) -> bool {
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
fn time_is_the_errands(subject: Typed, time: Typed) -> bool {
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
fn tells_of_event(subject: Typed, is_clause: bool) -> bool {
    let is_errand = subject
        .after("i|we")
        .is_some_and(|rest| rest.starts_with("need|have to|must|should|gotta|want to"));
    (is_clause || subject.starts_with("i|there is|there's")) && !is_errand
}

/// The subject after its linking word. "I need to …" and "call …" need none.
fn linked<'a>(words: Typed<'a>, links: &str) -> Option<Typed<'a>> {
    let needs_none =
        words.starts_with("i need|i have|there is|there's") || words.starts_with(ERRANDS);
    words.after(links).or(needs_none.then_some(words))
}

/// Whether saying the subject back, by itself, is all that was wanted.
fn stands_alone(subject: Typed) -> bool {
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
