//! The fake's Responses face. It stores nothing, so reasoning has to come back whole and in place.

use std::collections::HashSet;

use axum::http::HeaderMap;
use serde_json::{Value, json};

use super::{
    REASONING, Seen, Wire,
    rules::{self, Verdict, require, require_or},
    say::Turn,
    seen::{Item, list, string},
};

const PARAMETERS: [&str; 9] = [
    "model",
    "instructions",
    "input",
    "tools",
    "reasoning",
    "max_output_tokens",
    "store",
    "text",
    "include",
];

pub(super) fn read(bytes: &[u8]) -> Seen {
    let body: Value = serde_json::from_slice(bytes).unwrap_or_default();
    Seen {
        wire: Wire::Responses,
        model: string(&body["model"]),
        system: string(&body["instructions"]),
        tools: list(&body["tools"]).iter().map(|tool| string(&tool["name"])).collect(),
        schema: body.pointer("/text/format/schema").cloned(),
        max_tokens: body["max_output_tokens"].as_u64().unwrap_or(0),
        bytes: bytes.len(),
        refused: None,
        items: list(&body["input"]).iter().flat_map(items).collect(),
        body,
    }
}

fn items(item: &Value) -> Vec<Item> {
    let id = string(&item["call_id"]);
    let said = if item["role"] == "user" { Item::User } else { Item::Assistant };
    let part = |part: &Value| media_type(part).map_or(said(string(&part["text"])), Item::Media);
    match item["type"].as_str().unwrap_or("message") {
        "message" if item["content"].is_string() => vec![said(string(&item["content"]))],
        "message" => list(&item["content"]).iter().map(part).collect(),
        "function_call" => vec![Item::Call { id, name: string(&item["name"]) }],
        "function_call_output" => vec![Item::unflagged_result(id, &string(&item["output"]))],
        _ => Vec::new(),
    }
}

fn media_type(part: &Value) -> Option<String> {
    let url = part["image_url"].as_str().or(part["file_data"].as_str())?;
    Some(url.strip_prefix("data:")?.split_once(";base64,")?.0.to_owned())
}

fn reasons(seen: &Seen) -> bool {
    seen.model.starts_with("gpt-5") || seen.model.starts_with("gpt-6")
}

pub(super) fn check(seen: &Seen, headers: &HeaderMap) -> Verdict {
    let body = &seen.body;
    rules::key(headers, true)?;
    rules::common(seen)?;
    for name in body.as_object().into_iter().flat_map(|fields| fields.keys()) {
        require(PARAMETERS.contains(&name.as_str()), &format!("Unsupported parameter: {name}"))?;
    }
    let has_room = body["max_output_tokens"].is_null() || seen.max_tokens >= 16;
    require(has_room, "Invalid max_output_tokens: expected a value >= 16")?;
    let effort = &body["reasoning"]["effort"];
    require(effort.is_null() || reasons(seen), "Unsupported parameter: reasoning.effort")?;
    require(effort != "none" || !rules::always_reasons(seen), "Unsupported value: none")?;
    let format = &body["text"]["format"];
    require(seen.schema.is_none() || format["name"].is_string(), "Missing: text.format.name")?;
    for tool in list(&body["tools"]) {
        require(tool["type"] == "function" && tool["strict"].is_boolean(), "tools: invalid")?;
        rules::tool_schema(&tool["parameters"])?;
        if tool["strict"] == true {
            rules::strict_schema(&tool["parameters"], seen.wire)?;
        }
    }
    let (input, mut call_ids) = (list(&body["input"]), HashSet::new());
    for (at, item) in input.iter().enumerate() {
        // Each item's id ends in the place of its turn, which ties it to that turn's reasoning.
        if let Some((kind, turn)) = item["id"].as_str().and_then(|id| id.rsplit_once('_')) {
            let has_reasoning = input[..at].iter().any(|it| it["id"] == format!("rs_{turn}"));
            let message = "Item was provided without its required 'reasoning' item";
            require(kind == "rs" || has_reasoning || !reasons(seen), message)?;
        }
        match item["type"].as_str().unwrap_or("message") {
            "message" => check_message(item),
            "reasoning" => check_reasoning(seen, item, input.get(at + 1)),
            "function_call" => {
                let id = string(&item["call_id"]);
                require(item["arguments"].is_string(), "arguments: expected a string")?;
                require((1..=64).contains(&id.len()) && call_ids.insert(id), "Invalid call_id")
            }
            "function_call_output" => require(item["output"].is_string(), "Missing: output"),
            _ => require(false, "input: unknown item type"),
        }?;
    }
    Ok(())
}

fn check_message(message: &Value) -> Verdict {
    require(!message["content"].is_null(), "Missing: content")?;
    list(&message["content"]).iter().try_for_each(|part| {
        let media_type = media_type(part).unwrap_or_default();
        let is_valid = match (message["role"].as_str(), part["type"].as_str()) {
            (Some("user"), Some("input_text")) => part["text"].is_string(),
            (Some("user"), Some("input_image")) => {
                rules::IMAGE_TYPES.contains(&media_type.as_str()) && part["detail"].is_string()
            }
            (Some("user"), Some("input_file")) => {
                media_type == "application/pdf" && part["filename"].is_string()
            }
            (Some("assistant"), Some("output_text" | "refusal")) => true,
            _ => false,
        };
        require(is_valid, "content: invalid part")
    })
}

fn check_reasoning(seen: &Seen, item: &Value, next: Option<&Value>) -> Verdict {
    let not_found = "Item not found. Items are not persisted when `store` is set to false.";
    require_or(404, item["encrypted_content"].is_string(), not_found)?;
    let is_intact = *item == reasoning(seen, &string(&item["id"]));
    require(is_intact, "The encrypted content could not be verified.")?;
    let is_followed =
        next.is_some_and(|next| next["id"].is_string() && next["type"] != "reasoning");
    require(
        is_followed,
        "Item of type 'reasoning' was provided without its required following item.",
    )
}

fn reasoning(seen: &Seen, id: &str) -> Value {
    let sealed = format!("{REASONING} {id} of {}", seen.model);
    json!({"type": "reasoning", "id": id, "summary": [], "encrypted_content": sealed})
}

pub(super) fn write(seen: &Seen, turn: &Turn) -> Value {
    let place = list(&seen.body["input"]).len();
    let status = if turn.truncated { "incomplete" } else { "completed" };
    let mut output = Vec::new();
    if reasons(seen) {
        output.push(reasoning(seen, &format!("rs_{place}")));
    }
    if turn.refused || !turn.text.is_empty() {
        let part = match turn.refused {
            true => json!({"type": "refusal", "refusal": "I can't help with that."}),
            false => {
                json!({"type": "output_text", "text": turn.text, "annotations": [], "logprobs": []})
            }
        };
        output.push(json!({
            "type": "message", "id": format!("msg_{place}"), "role": "assistant", "status": status,
            "phase": if turn.calls.is_empty() { "final_answer" } else { "commentary" },
            "content": [part],
        }));
    }
    output.extend(turn.calls.iter().enumerate().map(|(index, (name, arguments))| {
        json!({
            "type": "function_call", "id": format!("fc{index}_{place}"), "status": status,
            "call_id": format!("call_{place}_{index}"), "name": name,
            "arguments": arguments.as_str().map_or(arguments.to_string(), str::to_owned),
        })
    }));
    json!({
        "id": "resp_1", "object": "response", "created_at": 1_800_000_000, "model": seen.model,
        "status": status, "error": null, "output": output,
        "incomplete_details": turn.truncated.then(|| json!({"reason": "max_output_tokens"})),
        "instructions": seen.body["instructions"], "tools": list(&seen.body["tools"]),
        "tool_choice": "auto", "parallel_tool_calls": true, "metadata": {},
        "temperature": 1, "top_p": 1,
        "usage": {
            "input_tokens": seen.bytes / 4, "output_tokens": 20, "total_tokens": seen.bytes / 4 + 20,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": if reasons(seen) { 5 } else { 0 }},
        },
    })
}
