//! The tag, such as `[@agent1] `, that leads every part of a thread's message. The channels'
//! limits leave room for it.

const OPENING: &str = "[@agent";
const CLOSING: &str = "] ";

pub fn of(thread_number: i32) -> String {
    format!("{OPENING}{thread_number}{CLOSING}")
}

pub fn lead(tag: &str, bodies: Vec<String>) -> Vec<String> {
    bodies.into_iter().map(|body| format!("{tag}{body}")).collect()
}

/// A part's tag, which may be empty, and the rest of it.
pub fn split(body: &str) -> (&str, &str) {
    let tagged = body.strip_prefix(OPENING).and_then(|rest| rest.split_once(CLOSING));
    let rest = tagged.filter(|(number, _)| number.parse::<u16>().is_ok());
    body.split_at(body.len() - rest.map_or(body.len(), |(_, rest)| rest.len()))
}
