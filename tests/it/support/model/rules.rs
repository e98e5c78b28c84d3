//! The rules that the real providers share.

use std::collections::HashSet;

use axum::http::HeaderMap;
use serde_json::Value;

use super::{
    API_KEY, ORGANISATION_KEY, Seen, WORKSPACE_ID, Wire,
    seen::{Item, list},
};

pub(super) const IMAGE_TYPES: [&str; 4] = ["image/jpeg", "image/png", "image/gif", "image/webp"];

pub(super) struct Refusal {
    pub status: u16,
    pub message: String,
}

pub(super) type Verdict = Result<(), Refusal>;

pub(super) fn require(holds: bool, message: &str) -> Verdict {
    require_or(400, holds, message)
}

pub(super) fn require_or(status: u16, holds: bool, message: &str) -> Verdict {
    if holds { Ok(()) } else { Err(Refusal { status, message: message.to_owned() }) }
}

/// Any key will do, except one that calls itself wrong. Local servers need none.
pub(super) fn key(headers: &HeaderMap, needed: bool) -> Verdict {
    let key = headers.get("x-api-key").or(headers.get("authorization"));
    let accepted = key.map_or(!needed, |key| !key.to_str().unwrap().contains("wrong"));
    require_or(401, accepted, &format!("Incorrect API key. Try {API_KEY}."))?;
    let spans_workspaces = headers.get("x-api-key").is_some_and(|key| key == ORGANISATION_KEY);
    let has_workspace = headers.get("anthropic-workspace-id").is_some_and(|id| id == WORKSPACE_ID);
    require(!spans_workspaces || has_workspace, "anthropic-workspace-id is required for this key")
}

/// OpenAI's models that have no effort `none`.
pub(super) fn always_reasons(seen: &Seen) -> bool {
    seen.model.ends_with("-astra") || seen.model == "gpt-6.2-sol"
}

pub(super) fn is_retired(model: &str) -> bool {
    let retired = [
        "claude-3",
        "claude-sonnet-4-2",
        "claude-sonnet-4-5",
        "claude-opus-4-2",
        "claude-opus-4-1",
        "gpt-4.1-nano",
    ];
    retired.iter().any(|prefix| model.starts_with(prefix))
}

pub(super) fn common(seen: &Seen) -> Verdict {
    require(!seen.model.is_empty(), "model: required")?;
    require_or(404, !is_retired(&seen.model), "model: not found")?;
    require(!seen.items.is_empty(), "messages: at least one is required")?;
    require(seen.tools.iter().all(|name| is_identifier(name)), "tools: invalid name")?;
    let distinct: HashSet<_> = seen.tools.iter().collect();
    require(distinct.len() == seen.tools.len(), "tools: names must be unique")?;
    calls_are_paired(&seen.items)?;
    seen.schema.as_ref().map_or(Ok(()), |schema| {
        require(schema["type"] == "object", "json_schema: the root must be an object")?;
        strict_schema(schema, seen.wire)
    })
}

pub(super) fn is_identifier(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

pub(super) fn tool_schema(schema: &Value) -> Verdict {
    let combines = ["oneOf", "anyOf", "allOf"].iter().any(|keyword| schema.get(keyword).is_some());
    require(schema["type"] == "object" && !combines, "tools: a schema must be a plain object")
}

/// Every call is answered once, before anything else is said.
fn calls_are_paired(items: &[Item]) -> Verdict {
    let mut open = HashSet::new();
    for item in items {
        match item {
            Item::Call { id, .. } => require(open.insert(id), "a call's id is repeated")?,
            Item::Result { id, .. } => require(open.remove(id), "a result answers no call")?,
            Item::User(_) | Item::Media(_) => require(open.is_empty(), "a call has no result")?,
            Item::Assistant(_) => {}
        }
    }
    require(open.is_empty(), "a call has no result")
}

pub(super) fn strict_schema(schema: &Value, wire: Wire) -> Verdict {
    let unsupported = ["minimum", "maximum", "minLength", "maxLength", "maxItems", "oneOf"];
    for keyword in unsupported {
        require(schema.get(keyword).is_none(), &format!("json_schema: {keyword} is unsupported"))?;
    }
    let format = schema["format"].as_str().unwrap_or_default();
    require(!format.contains("int"), "json_schema: unknown format")?;
    let fields = schema["properties"].as_object();
    if schema["type"] == "object" {
        require(schema["additionalProperties"] == false, "json_schema: an object is left open")?;
        let all_required = list(&schema["required"]).len() == fields.map_or(0, |all| all.len());
        require(all_required || wire == Wire::Anthropic, "json_schema: a field is not required")?;
    }
    let fields = fields.into_iter().flat_map(|fields| fields.values());
    let mut parts = fields.chain(schema.get("items")).chain(list(&schema["anyOf"]));
    parts.try_for_each(|part| strict_schema(part, wire))
}
