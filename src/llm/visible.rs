//! Makes a model's output fit to show and to store: no reasoning, and no NUL, which Postgres
//! refuses.

use serde_json::Value;

use crate::base::without_nul;

/// The tags in which models that think aloud put their reasoning.
const REASONING_TAGS: [(&str, &str); 4] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<reasoning>", "</reasoning>"),
    ("[think]", "[/think]"),
];

pub(super) fn has_reasoning(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    REASONING_TAGS.iter().any(|(open, close)| text.contains(open) || text.contains(close))
}

pub(super) fn prose(text: &str) -> String {
    let mut text = without_nul(text);
    if has_reasoning(&text) {
        text = REASONING_TAGS.iter().fold(text, |text, (open, close)| outside(&text, open, close));
    }
    text.trim().to_owned()
}

/// What lies outside the tags. Some templates write the opening tag into the prompt, and a reply
/// that was cut off has no closing one, so either alone hides its whole side.
fn outside(text: &str, open: &str, close: &str) -> String {
    // ASCII case does not move byte offsets, so those found in one copy hold in the other.
    let folded = text.to_ascii_lowercase();
    let mut tags: Vec<_> = folded.match_indices(open).chain(folded.match_indices(close)).collect();
    tags.sort_unstable();
    let mut kept = String::new();
    let mut shown_from = Some(0);
    for (at, tag) in tags {
        match (tag == open, shown_from) {
            (true, Some(from)) => kept.push_str(&text[from..at]),
            (false, Some(_)) => kept.clear(),
            (_, None) => {}
        }
        shown_from = (tag == close).then_some(at + tag.len());
    }
    kept + shown_from.map_or("", |from| &text[from..])
}

/// The JSON object in a structured reply, which weaker servers wrap in a fence or a sentence.
/// Null fields are dropped, since strict mode writes them for absent ones.
pub(super) fn structured(text: &str) -> String {
    let found = serde_json::from_str(text).ok().or_else(|| {
        let prose = prose(text);
        let from_brace = &prose[prose.find('{')?..];
        serde_json::Deserializer::from_str(from_brace).into_iter::<Value>().next()?.ok()
    });
    match found {
        Some(value) => map_strings(without_nulls(value), prose).to_string(),
        None => prose(text),
    }
}

/// Tool arguments without NUL, which JSON can also carry as an escape.
pub(super) fn arguments(text: &str) -> String {
    let text = without_nul(text);
    match text.contains("\\u0000").then(|| serde_json::from_str(&text)) {
        Some(Ok(value)) => map_strings(value, without_nul).to_string(),
        _ => text,
    }
}

fn without_nulls(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(_, field)| !field.is_null())
            .map(|(name, field)| (name, without_nulls(field)))
            .collect(),
        other => other,
    }
}

fn map_strings(value: Value, clean: fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => Value::String(clean(&text)),
        Value::Array(items) => items.into_iter().map(|item| map_strings(item, clean)).collect(),
        Value::Object(fields) => fields
            .into_iter()
            .map(|(name, field)| (clean(&name), map_strings(field, clean)))
            .collect(),
        other => other,
    }
}
