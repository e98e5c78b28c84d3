//! Keeps machinery out of what a model says to a person. Weak models write tool calls as text.

use serde_json::Value;

use crate::domain::without_nul;

const CALL_TAGS: [&str; 4] = ["tool_call", "tool_calls", "function_calls", "tool_response"];
/// Keys that mark an object as a tool call or as one of our own structured outputs.
const MACHINE_KEYS: [&str; 10] = [
    "arguments",
    "parameters",
    "input",
    "tool_calls",
    "tool_use_id",
    "tool",
    "needsAsyncWork",
    "dependsOn",
    "delegateStatus",
    "finalResponseHint",
];

pub fn fit_to_send(text: &str) -> String {
    let mut untagged = without_nul(text);
    if untagged.contains('<') {
        untagged = CALL_TAGS.iter().fold(untagged, |text, tag| without_tag(&text, tag));
    }
    without_machine_json(&untagged).replace("```json\n\n```", "").trim().to_owned()
}

fn without_tag(text: &str, tag: &str) -> String {
    let (opening, closing) = (format!("<{tag}>"), format!("</{tag}>"));
    let mut pieces = text.split(&opening);
    let before = pieces.next().unwrap_or_default();
    let after = pieces.filter_map(|piece| piece.split_once(&closing)).map(|(_, rest)| rest);
    std::iter::once(before).chain(after).collect()
}

fn without_machine_json(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(['{', '[']) {
        let (before, candidate) = rest.split_at(start);
        let mut values = serde_json::Deserializer::from_str(candidate).into_iter::<Value>();
        let (length, is_machinery) = match values.next() {
            Some(Ok(_)) => {
                (values.byte_offset(), has_machine_key(&candidate[..values.byte_offset()]))
            }
            Some(Err(error)) if error.is_eof() && has_machine_key(candidate) => {
                (candidate.len(), true)
            }
            _ => (1, false),
        };
        let (value, after) = candidate.split_at(length);
        kept.extend([before, if is_machinery { "" } else { value }]);
        rest = after;
    }
    kept + rest
}

fn has_machine_key(json: &str) -> bool {
    MACHINE_KEYS.iter().any(|key| json.contains(&format!("\"{key}\"")))
}
