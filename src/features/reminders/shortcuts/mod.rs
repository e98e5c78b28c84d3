//! Which texts code can answer without a model. When in any doubt, none: the model gets the text.

pub(crate) mod context;
mod reminder;

use chrono::{DateTime, Utc};
use chrono_tz::Tz;

use crate::{
    engine::command::{Words, time_words, words},
    when::{self, Schedule, adjust, places},
};

/// Longer texts usually ask for more than one thing.
const MAX_TEXT: usize = 400;

/// What a text asks for. Some hold only in context, as "done" does after a reminder.
#[derive(Clone, Debug, PartialEq)]
pub enum Shortcut {
    Remind {
        text: String,
        when: String,
        nag: bool,
    },
    /// A reminder for a time that has passed.
    Passed,
    List,
    /// When to send the last reminder again.
    Snooze(String),
    Done,
    Undo,
    /// Positions in the list last shown, from 1.
    Delete(Vec<usize>),
    Pause(Vec<usize>),
    Resume(Vec<usize>),
    Skip(Vec<usize>),
    /// A new time for the reminder last spoken of.
    Change(String),
    Remember(String),
    Zone(Tz),
    Travel {
        zone: Tz,
        until: String,
    },
    /// The end of a trip.
    Home,
    /// A bare place, which sets the zone only as the answer to a guess.
    Place(Tz),
}

impl Shortcut {
    /// Whether its meaning depends on the answer to the text before it.
    pub fn refers_back(&self) -> bool {
        matches!(
            self,
            Self::Undo
                | Self::Change(_)
                | Self::Place(_)
                | Self::Delete(_)
                | Self::Pause(_)
                | Self::Resume(_)
                | Self::Skip(_)
        )
    }

    /// Whether code answers it in any conversation, and without waiting on another service.
    pub fn needs_no_model(&self) -> bool {
        matches!(
            self,
            Self::Remind { .. } | Self::Passed | Self::List | Self::Zone(_) | Self::Travel { .. }
        )
    }
}

/// When and where a text was sent.
#[derive(Clone, Copy)]
struct Sent {
    now: DateTime<Utc>,
    zone: Tz,
}

pub fn recognise(text: &str, now: DateTime<Utc>, zone: Tz) -> Option<Shortcut> {
    if text.len() > MAX_TEXT || text.trim().contains(char::is_control) {
        return None;
    }
    let split = words::split(text);
    let words = Words::new(text, &split).without_courtesies();
    let sent = Sent { now, zone };
    keyword(words)
        .or_else(|| list(words))
        .or_else(|| snooze(words, sent))
        .or_else(|| numbered(words))
        .or_else(|| change(words, sent))
        .or_else(|| reminder::recognise(words, sent))
        .or_else(|| remember(words))
        .or_else(|| place(words, sent))
}

fn keyword(words: Words) -> Option<Shortcut> {
    let done = words.skip("yes|yep").skip("all|it's|its|that's|mark|mark it|mark as|mark it as");
    let done = done.without_ending("\u{2705}|\u{1f44d}|\u{2714}\u{fe0f}");
    let undo = words.skip("oops|no|wait");
    match () {
        () if words.is_question() => None,
        () if done.is("done|finished|did it|i did it|took it|i took it") => Some(Shortcut::Done),
        () if undo.is("take that back|revert that") => Some(Shortcut::Undo),
        () if undo.after("undo").is_some_and(|rest| {
            rest.skip("that|it|this|last|the last|my last").skip("one|change").is_empty()
        }) =>
        {
            Some(Shortcut::Undo)
        }
        () if words.skip("i'm|im|i am").is("home|back home") => Some(Shortcut::Home),
        () => None,
    }
}

fn list(words: Words) -> Option<Shortcut> {
    let rest = words
        .skip("show|show me|list|tell me|what are|what|which|do i have|are there")
        .skip("all|all of|any")
        .skip("my|the")
        .skip("pending|upcoming|active|current")
        .after("reminders")?
        .skip("do i have|have i got|are there|are")
        .skip("set|pending|coming up")
        .skip("word for word|in full|verbatim");
    rest.is_empty().then_some(Shortcut::List)
}

fn snooze(words: Words, sent: Sent) -> Option<Shortcut> {
    let rest = words.after("snooze|snooze it|snooze that|remind me again")?;
    let phrase = match (rest.after("for"), rest.after("until|till|til|to")) {
        _ if rest.is_empty() && words.starts_with("snooze") => "in 10 minutes".to_owned(),
        (_, Some(time)) => time.text().to_owned(),
        (length, _) => {
            let length = length.unwrap_or(rest).text();
            let readings =
                [format!("in {length} minutes"), format!("in {length}"), length.to_owned()];
            readings.into_iter().find(|phrase| when::parse(phrase, sent.now, sent.zone).is_ok())?
        }
    };
    let is_one_time = !when::parse(&phrase, sent.now, sent.zone).ok()?.repeats();
    is_one_time.then_some(Shortcut::Snooze(phrase))
}

/// "delete 2", "pause reminder 1 and 3".
fn numbered(words: Words) -> Option<Shortcut> {
    type Build = fn(Vec<usize>) -> Shortcut;
    const VERBS: [(&str, Build); 4] = [
        ("delete|del|remove|cancel", Shortcut::Delete),
        ("pause", Shortcut::Pause),
        ("resume|unpause", Shortcut::Resume),
        ("skip|skip the next", Shortcut::Skip),
    ];
    let (rest, build) = VERBS.iter().find_map(|(verb, build)| Some((words.after(verb)?, build)))?;
    let numbers =
        rest.skip("reminder|reminders").skip("number|no").keys().filter(|key| *key != "and");
    let positions: Option<Vec<usize>> = numbers
        .flat_map(|key| key.split(','))
        .map(|number| {
            number
                .trim_start_matches('#')
                .parse()
                .ok()
                .filter(|position| (1..1000).contains(position))
        })
        .collect();
    let mut positions =
        positions.filter(|positions| !positions.is_empty() && !words.is_question())?;
    positions.sort_unstable();
    positions.dedup();
    Some(build(positions))
}

fn change(words: Words, sent: Sent) -> Option<Shortcut> {
    const VERBS: &str = "make it|make that|move it|move that|change it|change that|push it|i meant";
    let corrected = words.skip("actually|no|sorry|oops|wait").skip("actually|wait");
    // "no, 4pm" needs no verb. "sorry, tomorrow" and "wait until 5" may be about anything.
    let bare = words.starts_with("no|actually") && corrected.text().contains(char::is_numeric);
    let rest = corrected.after(VERBS).or(bare.then_some(corrected))?;
    let rest = rest.skip("to").without_ending("instead");
    let as_change =
        adjust::adjust(rest.text(), &Schedule::once(sent.now), sent.now, sent.now, sent.zone);
    let readable = as_change.is_ok() || as_change.is_err_and(|refusal| refusal.is_past());
    readable.then(|| Shortcut::Change(rest.text().to_owned()))
}

fn remember(words: Words) -> Option<Shortcut> {
    let fact = words.after("remember that")?;
    // "remember that song we heard" is a question, and a correction must find the fact it replaces.
    let is_statement = fact.starts_with("i|i'm|i've|my|our|we|we're")
        || (fact.contains("is|are|has|likes|loves|hates|prefers|lives|works")
            && !fact.contains("who|which|that|where|i|we|you"));
    let needs_context = fact.starts_with("it|it's|he|she|they|is|time|one|thing|when|you")
        || fact.contains("this|these|now|instead|anymore|no longer|actually")
        || fact.contains("need to|have to|must|gotta|i told you|i said")
        || time_words::mentions_time(fact)
        || reminder::asks_for_more(fact);
    let sure = is_statement && !needs_context && fact.len() >= 3 && !words.is_question();
    // Any other closing mark may be part of a password.
    sure.then(|| Shortcut::Remember(fact.typed().trim_end_matches(['.', ',']).to_owned()))
}

fn place(words: Words, sent: Sent) -> Option<Shortcut> {
    if words.is_question() {
        return None;
    }
    if let Some(rest) = words.skip("set|change").skip("my").after("timezone|time zone") {
        return places::find_zone(rest.skip("is|to").text()).map(Shortcut::Zone);
    }
    let rest = words.skip("i'm in|im in|i am in");
    let stay = rest.cuts().find_map(|(place, end)| {
        let length = end.starts_with("for").then_some(end);
        Some((place, end.after("till|until|til|through|thru").or(length)?))
    });
    let Some((place, end)) = stay else {
        return places::find_zone(rest.text()).map(Shortcut::Place);
    };
    let zone = places::find_zone(place.text()).filter(|_| rest.len() < words.len())?;
    let until = when::end_of_stay(end.text(), sent.now, zone).ok()?;
    // "I'm in PT till 5" is an appointment.
    let is_a_stay = until > sent.now && !when::names_time(end.text(), zone);
    is_a_stay.then(|| Shortcut::Travel { zone, until: end.text().to_owned() })
}
