//! Keeps raw tool calls and internal JSON out of replies. Weak models write them as text.

use super::end_step;
use crate::{
    base::{clip, without_nul},
    engine::services::Services,
};

/// Tags around tool calls, and the keys of our own structured outputs.
const MARKS: [&str; 10] = [
    "<tool_call",
    "<function_call",
    "<tool_response",
    "[TOOL_CALLS]",
    "\"tool_calls\"",
    "\"tool_use_id\"",
    "\"needsAsyncWork\"",
    "\"dependsOn\"",
    "\"delegateStatus\"",
    "\"finalResponseHint\"",
];

/// In characters, and above any normal reply. It bounds the cost of formatting, some of which
/// happens while the person is locked.
const LONGEST: usize = 40_000;

/// `words` cut to [`LONGEST`], or empty if they hold a tool call or internal JSON.
pub fn fit_to_send(services: &Services, words: &str) -> String {
    if is_in(services, words) { String::new() } else { clip(without_nul(words).trim(), LONGEST) }
}

fn is_in(services: &Services, words: &str) -> bool {
    MARKS.iter().any(|mark| words.contains(mark))
        || spells_call(words, end_step::NAME)
        || services.abilities().all_tools().any(|tool| spells_call(words, tool.name()))
}

/// Whether `words` call `tool`, as JSON or as a function. Ordinary code names none of our tools.
pub(super) fn spells_call(words: &str, tool: &str) -> bool {
    (words.contains('{') && words.contains(&format!("\"{tool}\"")))
        || (words.contains('(') && tool.contains('_') && words.contains(&format!("{tool}(")))
}
