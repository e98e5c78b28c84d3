//! Reads the texts about reminders that code can answer without a model.

mod context;
pub(crate) mod meaning;
mod reminder;

use crate::{
    engine::command::{AnyShortcut, Sent, Typed},
    when::{self, Schedule, adjust},
};

pub use meaning::ReminderShortcut;

pub fn recognise(words: Typed, sent: Sent) -> Option<Box<dyn AnyShortcut>> {
    let shortcut = done(words)
        .or_else(|| list(words))
        .or_else(|| snooze(words, sent))
        .or_else(|| numbered(words))
        .or_else(|| keep(words))
        .or_else(|| change(words, sent))
        .or_else(|| reminder::recognise(words, sent))?;
    Some(Box::new(shortcut))
}

fn done(words: Typed) -> Option<ReminderShortcut> {
    let done = words.skip("yes|yep").skip("all|it's|its|that's|mark|mark it|mark as|mark it as");
    let done = done.without_ending("\u{2705}|\u{1f44d}|\u{2714}\u{fe0f}");
    let is_done = done.is("done|finished|did it|i did it|took it|i took it");
    (is_done && !words.is_question()).then_some(ReminderShortcut::Done)
}

fn list(words: Typed) -> Option<ReminderShortcut> {
    let rest = words
        .skip("show|show me|list|tell me|what are|what|which|do i have|are there")
        .skip("all|all of|any")
        .skip("my|the")
        .skip("pending|upcoming|active|current")
        .after("reminders")?
        .skip("do i have|have i got|are there|are")
        .skip("set|pending|coming up")
        .skip("word for word|in full|verbatim");
    rest.is_empty().then_some(ReminderShortcut::List)
}

fn snooze(words: Typed, sent: Sent) -> Option<ReminderShortcut> {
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
    is_one_time.then_some(ReminderShortcut::Snooze(phrase))
}

/// "delete 2", "pause reminder 1 and 3".
fn numbered(words: Typed) -> Option<ReminderShortcut> {
    type Build = fn(Vec<usize>) -> ReminderShortcut;
    const VERBS: [(&str, Build); 4] = [
        ("delete|del|remove|cancel", ReminderShortcut::Delete),
        ("pause", ReminderShortcut::Pause),
        ("resume|unpause", ReminderShortcut::Resume),
        ("skip|skip the next", ReminderShortcut::Skip),
    ];
    let (rest, build) = VERBS.iter().find_map(|(verb, build)| Some((words.after(verb)?, build)))?;
    positions(rest).filter(|_| !words.is_question()).map(build)
}

/// "keep 2 on home time", "leave 1 and 3 on New York time".
fn keep(words: Typed) -> Option<ReminderShortcut> {
    let rest = words.after("keep|leave").filter(|_| !words.is_question())?;
    let (numbers, clock) =
        rest.cuts().find_map(|(numbers, end)| Some((numbers, end.after("on|at|in")?)))?;
    let zone = match clock.skip("my").is("home time|home timezone|home time zone") {
        true => "home",
        false => when::find_zone(clock.text()).filter(|_| clock.ends_with("time"))?.name(),
    };
    Some(ReminderShortcut::Keep(positions(numbers)?, zone.to_owned()))
}

fn positions(rest: Typed) -> Option<Vec<usize>> {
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
    let mut positions = positions.filter(|positions| !positions.is_empty())?;
    positions.sort_unstable();
    positions.dedup();
    Some(positions)
}

fn change(words: Typed, sent: Sent) -> Option<ReminderShortcut> {
    const VERBS: &str = "make it|make that|move it|move that|change it|change that|push it|i meant";
    let corrected = words.skip("actually|no|sorry|oops|wait").skip("actually|wait");
    // "no, 4pm" needs no verb. "sorry, tomorrow" and "wait until 5" may be about anything.
    let bare = words.starts_with("no|actually") && corrected.text().contains(char::is_numeric);
    let rest = corrected.after(VERBS).or(bare.then_some(corrected))?;
    let rest = rest.skip("to").without_ending("instead");
    let as_change =
        adjust::adjust(rest.text(), &Schedule::once(sent.now), sent.now, sent.now, sent.zone);
    let readable = as_change.is_ok() || as_change.is_err_and(|refusal| refusal.is_past());
    readable.then(|| ReminderShortcut::Change(rest.text().to_owned()))
}
