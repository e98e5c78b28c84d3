//! Formats past messages and the person's name for prompts.

use std::fmt::Display;

use chrono_tz::Tz;

use super::{history::Past, timed::TimedMessage};
use crate::{
    base::{MessageKind, Person, clip, without_tokens},
    when,
};

pub const STUB_OPENING: &str = "[withheld ";
/// In characters, for a past message.
const LONGEST_EXCERPT: usize = 400;

/// A past message as a model may see it. It stays on one line, so it cannot pass for several.
pub fn message_line(message: &Past, zone: Tz, timed: &[TimedMessage]) -> String {
    let speaker = match message.kind {
        MessageKind::Text => "Person",
        kind => TimedMessage::of(timed, kind).map_or("You", |it| it.speaker),
    };
    let text = match message.untrusted {
        true => stub("message", message.id),
        false => clip(&without_tokens(&message.body), LONGEST_EXCERPT).replace('\n', " / "),
    };
    // Code wrote these notes, so they are safe to show on a stub too.
    let notes = [
        message.agent.as_ref().map(|agent| format!("by {agent}")),
        message.asks_a_question.then(|| "asks a question".into()),
        (!message.codes.is_empty()).then(|| "asks for approval".into()),
    ];
    let notes: Vec<_> = notes.into_iter().flatten().collect();
    let is_worth_noting = !notes.is_empty() && (message.untrusted || message.agent.is_some());
    let notes = if is_worth_noting { format!(" ({})", notes.join(", ")) } else { String::new() };
    [speaker, " (", when::show(message.sent_at, zone).as_str(), "): ", &text, &notes].concat()
}

/// The person's name as a model may see it.
pub fn name_line(person: &Person) -> Option<String> {
    let name = person.name.clone()?;
    Some(if person.name_untrusted { stub("name", person.id) } else { name })
}

/// What a model sees in place of an untrusted entry.
pub fn stub(kind: &str, id: impl Display) -> String {
    format!("{}{kind} {id}]", STUB_OPENING)
}
