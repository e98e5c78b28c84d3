//! The fake's chat completions face. It is OpenAI itself for a `gpt-` name, OpenRouter for a name with a
//! slash, and otherwise a local server.

use axum::http::HeaderMap;
use serde_json::{Value, json};

use super::{
    REASONING, Seen, Wire,
    rules::{self, Verdict, require},
    say::Turn,
    seen::{Item, list, string},
};

/// Marks the calls whose reasoning has to come back.
const ROUTED_CALL: &str = "routed";

pub(super) fn read(bytes: &[u8]) -> Seen {
    let body: Value = serde_json::from_slice(bytes).unwrap_or_default();
    let messages = list(&body["messages"]);
    let system = messages.iter().filter(|message| message["role"] == "system");
    let limit = body["max_completion_tokens"].as_u64().or(body["max_tokens"].as_u64());
    Seen {
        wire: Wire::OpenAi,
        model: string(&body["model"]),
        system: system.map(|message| string(&message["content"])).collect(),
        tools: list(&body["tools"]).iter().map(|tool| string(&tool["function"]["name"])).collect(),
        schema: body.pointer("/response_format/json_schema/schema").cloned(),
        max_tokens: limit.unwrap_or(0),
        bytes: bytes.len(),
        refused: None,
        items: messages.iter().flat_map(items).collect(),
        body,
    }
}

fn items(message: &Value) -> Vec<Item> {
    let text = string(&message["content"]);
    match message["role"].as_str().unwrap_or_default() {
        "user" if message["content"].is_string() => vec![Item::User(text)],
        "user" => list(&message["content"]).iter().map(part).collect(),
        "assistant" => {
            let calls = list(&message["tool_calls"]).iter().map(|call| Item::Call {
                id: string(&call["id"]),
                name: string(&call["function"]["name"]),
            });
            (!text.is_empty()).then_some(Item::Assistant(text)).into_iter().chain(calls).collect()
        }
        "tool" => vec![Item::unflagged_result(string(&message["tool_call_id"]), &text)],
        _ => Vec::new(),
    }
}

fn part(part: &Value) -> Item {
    match part["image_url"]["url"].as_str().or(part["file"]["file_data"].as_str()) {
        Some(url) => Item::Media(url["data:".len()..url.find(";base64,").unwrap()].to_owned()),
        None => Item::User(string(&part["text"])),
    }
}

pub(super) fn check(seen: &Seen, headers: &HeaderMap) -> Verdict {
    let body = &seen.body;
    let is_openai = seen.model.starts_with("gpt-") && !seen.model.starts_with("gpt-oss");
    rules::key(headers, is_openai)?;
    rules::common(seen)?;
    if seen.model.starts_with("gpt-5") || seen.model.starts_with("gpt-6") {
        for field in ["max_tokens", "temperature", "top_p"] {
            require(body.get(field).is_none(), &format!("Unsupported parameter: {field}"))?;
        }
        let reasons = body["reasoning_effort"] != "none";
        require(reasons || !rules::always_reasons(seen), "Function tools need /v1/responses")?;
        require(!reasons || seen.tools.is_empty(), "Function tools need reasoning_effort none")?;
    } else {
        require(body.get("reasoning_effort").is_none(), "Unrecognized: reasoning_effort")?;
        // Ollama would ignore the other name and never stop.
        require(is_openai || body.get("max_tokens").is_some(), "max_tokens: no limit given")?;
    }
    require(body["tools"] != json!([]), "tools: must not be empty")?;
    for tool in list(&body["tools"]) {
        rules::tool_schema(&tool["function"]["parameters"])?;
    }
    list(&body["messages"]).iter().try_for_each(|message| check_message(message, seen))
}

fn check_message(message: &Value, seen: &Seen) -> Verdict {
    let calls = list(&message["tool_calls"]);
    require(!message["content"].is_null() || !calls.is_empty(), "content: required")?;
    for call in calls {
        let arguments = serde_json::from_str::<Value>(&string(&call["function"]["arguments"]));
        require(arguments.is_ok(), "invalid tool call arguments")?;
    }
    let was_routed = calls.iter().any(|call| string(&call["id"]).starts_with(ROUTED_CALL));
    match message.get("reasoning_details") {
        Some(details) => require(*details == reasoning_details(seen), "reasoning_details: altered"),
        None => require(!was_routed || !seen.model.contains('/'), "reasoning_details: missing"),
    }
}

fn reasoning_details(seen: &Seen) -> Value {
    json!([{"type": "reasoning.text", "text": REASONING, "signature": seen.model}])
}

pub(super) fn write(seen: &Seen, turn: &Turn) -> Value {
    let is_routed = seen.model.contains('/');
    let content = (!turn.text.is_empty()).then_some(&turn.text);
    let mut message = json!({"role": "assistant", "content": content});
    if is_routed {
        message["reasoning_details"] = reasoning_details(seen);
    }
    if !turn.calls.is_empty() {
        let calls = turn.calls.iter().enumerate().map(|(index, (name, arguments))| {
            // As on some real servers, ids repeat from turn to turn and are not identifiers.
            let id = format!("{}:{index}", if is_routed { ROUTED_CALL } else { "call" });
            let arguments = arguments.as_str().map_or(arguments.to_string(), str::to_owned);
            json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}})
        });
        message["tool_calls"] = calls.collect();
    }
    let finish_reason = match turn {
        Turn { truncated: true, .. } => "length",
        Turn { refused: true, .. } => "content_filter",
        _ if turn.calls.is_empty() => "stop",
        _ => "tool_calls",
    };
    json!({
        "id": "chatcmpl-1", "object": "chat.completion", "model": seen.model,
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": seen.bytes / 4, "completion_tokens": 20},
    })
}
