//! The fake's Anthropic face. Models from version 5 think, and sign each thought to its history.

use std::collections::HashSet;

use axum::http::HeaderMap;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{
    REASONING, Seen, Wire,
    rules::{self, Verdict, require},
    say::Turn,
    seen::{Item, list, string},
};

pub(super) fn read(bytes: &[u8]) -> Seen {
    let body: Value = serde_json::from_slice(bytes).unwrap_or_default();
    let items = list(&body["messages"]).iter().flat_map(|message| {
        blocks(&message["content"]).into_iter().filter_map(|block| item(&message["role"], &block))
    });
    Seen {
        wire: Wire::Anthropic,
        model: string(&body["model"]),
        system: text(&body["system"]),
        tools: list(&body["tools"]).iter().map(|tool| string(&tool["name"])).collect(),
        schema: body.pointer("/output_config/format/schema").cloned(),
        max_tokens: body["max_tokens"].as_u64().unwrap_or(0),
        bytes: bytes.len(),
        refused: None,
        items: items.collect(),
        body,
    }
}

fn blocks(content: &Value) -> Vec<Value> {
    match content {
        Value::String(text) => vec![json!({"type": "text", "text": text})],
        blocks => list(blocks).to_vec(),
    }
}

fn text(content: &Value) -> String {
    blocks(content).iter().map(|block| string(&block["text"])).collect()
}

fn item(role: &Value, block: &Value) -> Option<Item> {
    Some(match block["type"].as_str()? {
        "text" if role == "user" => Item::User(string(&block["text"])),
        "text" => Item::Assistant(string(&block["text"])),
        "image" | "document" => Item::Media(string(&block["source"]["media_type"])),
        "tool_use" => Item::Call { id: string(&block["id"]), name: string(&block["name"]) },
        "tool_result" => Item::Result {
            id: string(&block["tool_use_id"]),
            content: text(&block["content"]),
            is_error: block["is_error"] == true,
        },
        _ => return None,
    })
}

pub(super) fn check(seen: &Seen, headers: &HeaderMap) -> Verdict {
    let body = &seen.body;
    rules::key(headers, true)?;
    require(headers.contains_key("anthropic-version"), "anthropic-version: required")?;
    rules::common(seen)?;
    require(seen.max_tokens > 0, "max_tokens: required")?;
    for field in ["temperature", "top_p", "top_k", "tool_choice", "thinking", "response_format"] {
        require(body.get(field).is_none(), &format!("{field}: not accepted"))?;
    }
    let has_effort = body.pointer("/output_config/effort").is_some();
    require(!has_effort || seen.model != "claude-haiku-4-5", "effort: not supported")?;
    require(body.to_string().matches("\"cache_control\":").count() <= 4, "too many cache marks")?;
    for tool in list(&body["tools"]) {
        rules::tool_schema(&tool["input_schema"])?;
        let message = "Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'";
        require(has_valid_property_names(&tool["input_schema"]), message)?;
    }

    let messages = list(&body["messages"]);
    require(messages.last().is_some_and(|last| last["role"] == "user"), "prefill is unsupported")?;
    let mut call_ids = HashSet::new();
    for (index, message) in messages.iter().enumerate() {
        let blocks = blocks(&message["content"]);
        require(!blocks.is_empty(), "messages: content must not be empty")?;
        for block in &blocks {
            check_block(block, seen, &messages[..index], &mut call_ids)?;
        }
    }
    Ok(())
}

fn has_valid_property_names(schema: &Value) -> bool {
    let mut fields = schema["properties"].as_object().into_iter().flatten();
    schema.get("items").is_none_or(has_valid_property_names)
        && fields.all(|(name, field)| {
            rules::is_identifier(&name.replace('.', "_")) && has_valid_property_names(field)
        })
}

fn check_block(
    block: &Value,
    seen: &Seen,
    earlier: &[Value],
    call_ids: &mut HashSet<String>,
) -> Verdict {
    let media_type = string(&block["source"]["media_type"]);
    match block["type"].as_str().unwrap_or_default() {
        "text" => require(!string(&block["text"]).trim().is_empty(), "text must not be blank"),
        "image" => {
            require(rules::IMAGE_TYPES.contains(&media_type.as_str()), "image: unsupported type")
        }
        "document" => require(media_type == "application/pdf", "document: not a pdf"),
        "tool_use" => {
            let id = string(&block["id"]);
            require(block["input"].is_object(), "input: must be an object")?;
            require(rules::is_identifier(&id) && call_ids.insert(id), "id: invalid or repeated")
        }
        "tool_result" | "redacted_thinking" => Ok(()),
        "thinking" => require(
            *block == thought(seen, earlier),
            "the thinking block was altered or is bound to a different conversation",
        ),
        _ => require(false, "unknown block type"),
    }
}

/// The one thinking block that is valid after these messages.
fn thought(seen: &Seen, earlier: &[Value]) -> Value {
    let history = earlier.iter().flat_map(|message| blocks(&message["content"]));
    let history: Value = history.filter(|block| block["type"] != "thinking").collect();
    let mut bound_to = json!([seen.model, seen.system, seen.body["tools"], history]);
    bound_to.sort_all_objects();
    let signature = hex::encode(&Sha256::digest(bound_to.to_string())[..8]);
    json!({"type": "thinking", "thinking": REASONING, "signature": signature})
}

pub(super) fn write(seen: &Seen, turn: &Turn) -> Value {
    let messages = list(&seen.body["messages"]);
    let mut content = Vec::new();
    if seen.model.split('-').nth(2).is_some_and(|major| major == "5") {
        content.push(thought(seen, messages));
    }
    if !turn.text.is_empty() {
        content.push(json!({"type": "text", "text": turn.text}));
    }
    content.extend(turn.calls.iter().enumerate().map(|(index, (name, arguments))| {
        let id = format!("toolu_{}_{index}", messages.len());
        // This format cannot carry broken JSON. The nearest thing is no arguments at all.
        let input = if arguments.is_object() { arguments.clone() } else { json!({}) };
        json!({"type": "tool_use", "id": id, "name": name, "input": input})
    }));
    let stop_reason = match turn {
        Turn { truncated: true, .. } => "max_tokens",
        Turn { refused: true, .. } => "refusal",
        _ if turn.calls.is_empty() => "end_turn",
        _ => "tool_use",
    };
    json!({
        "id": "msg_1", "type": "message", "role": "assistant", "model": seen.model,
        "content": content, "stop_reason": stop_reason,
        "usage": {"input_tokens": seen.bytes / 4, "output_tokens": 20},
    })
}
