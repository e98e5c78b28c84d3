//! What OpenAI's two formats, chat completions and Responses, have in common.

use std::collections::HashSet;

use serde_json::Value;

use super::{
    conversation::{ToolCall, ToolResult, Usage},
    wire::{self, or_placeholder, string, tokens},
};

/// Follows the model's name and not the host, so it survives a gateway in between.
#[derive(PartialEq, Eq)]
pub(super) enum Dialect {
    /// A model of OpenAI's own that takes a reasoning effort.
    Reasoning,
    /// Any other of OpenAI's own.
    Plain,
    Compatible,
}

impl Dialect {
    pub fn of(model: &str) -> Self {
        let numbered = |prefix: &str| {
            model.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_numeric))
        };
        let recent = wire::version(model) >= Some((5, 0)) && !model.contains("-chat");
        match (numbered("gpt-"), numbered("o")) {
            (true, _) if recent => Self::Reasoning,
            (true, _) => Self::Plain,
            (_, true) => Self::Reasoning,
            _ => Self::Compatible,
        }
    }
}

/// Reads calls, each given as its id and the object that holds its name and arguments.
pub(super) fn tool_calls<'a>(
    written: impl Iterator<Item = (&'a Value, &'a Value)>,
) -> Vec<ToolCall> {
    let (mut calls, mut ids) = (Vec::new(), HashSet::new());
    for (id, function) in written {
        let mut id = string(id);
        // Local servers may leave ids out or repeat them.
        if id.is_empty() || !ids.insert(id.clone()) {
            id = format!("call_{}", uuid::Uuid::new_v4().simple());
        }
        let arguments = match &function["arguments"] {
            Value::String(text) if !text.trim().is_empty() => text.clone(),
            object @ Value::Object(_) => object.to_string(),
            _ => "{}".to_owned(),
        };
        calls.push(ToolCall { id, name: string(&function["name"]), arguments });
    }
    calls
}

/// `input` and `output` name the two counts. The input count includes the cached tokens.
pub(super) fn usage(usage: &Value, input: &str, output: &str) -> Usage {
    let details = &usage[format!("{input}_details")];
    let cache_read = tokens(&details["cached_tokens"]);
    let cache_write = tokens(&details["cache_write_tokens"]);
    Usage {
        input: tokens(&usage[input]).saturating_sub(cache_read).saturating_sub(cache_write),
        output: tokens(&usage[output]),
        cache_read,
        cache_write,
    }
}

/// Neither format has a flag for a failure, so the text says it.
pub(super) fn result_text(result: &ToolResult) -> String {
    let label = if result.is_error { "Error: " } else { "" };
    format!("{label}{}", or_placeholder(&result.content))
}
