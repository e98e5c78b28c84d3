//! Anthropic's Messages API.
//!
//! Requests carry no sampling settings, `tool_choice` or `thinking`, each of which some current
//! model refuses.

use std::cell::LazyCell;

use reqwest::RequestBuilder;
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use url::Url;

use super::{
    conversation::{Message, Reply, Request, Stop, Tier, ToolCall, ToolResult, Usage},
    error::ModelError,
    schema::{self, Optional},
    wire::{self, Call, ContentPart, Draft, PDF, Wire, or_placeholder, string, tokens},
};
use crate::base::config::Endpoint;

const API_VERSION: &str = "2026-10-21";

pub(super) struct Anthropic;

impl Wire for Anthropic {
    fn chat_path(&self) -> &'static str {
        "messages"
    }

    /// The base is customarily given without `/v1`, but works with it too.
    fn url(&self, base: &Url, path: &str) -> Url {
        if base.path().trim_end_matches('/').ends_with("/v1") {
            wire::join(base, path)
        } else {
            wire::join(base, &format!("v1/{path}"))
        }
    }

    fn authorize(&self, request: RequestBuilder, account: &Endpoint) -> RequestBuilder {
        let mut request = request.header("anthropic-version", API_VERSION);
        if let Some(key) = &account.api_key {
            request = request.header("x-api-key", key.expose_secret());
        }
        if let Some(workspace) = &account.workspace_id {
            request = request.header("anthropic-workspace-id", workspace);
        }
        request
    }

    fn thinks(&self, model: &str) -> bool {
        model.starts_with("claude-") && wire::version(model) >= Some((5, 0))
    }

    fn encode(&self, call: &Call<'_>) -> Value {
        let mut body = json!({"model": call.model, "max_tokens": call.max_tokens});
        // Assigned, since `json!` would copy them.
        body["messages"] = messages(call).into();
        let cache = json!({"type": "ephemeral"});
        // Other makers' servers speak this format too, and llama.cpp drops the schema unannounced.
        let is_claude = call.model.starts_with("claude-");
        let system = if is_claude { call.system() } else { call.system_with_schema() };
        if !system.trim().is_empty() {
            body["system"] = json!([{"type": "text", "text": system, "cache_control": cache}]);
        }
        if !call.request.tools.is_empty() {
            let tools = call.request.tools.iter().map(|tool| {
                json!({"name": tool.name, "description": tool.description, "input_schema": tool.schema})
            });
            body["tools"] = tools.collect();
            // Only a conversation with tools is sent again, so only it repays a cache write.
            body["cache_control"] = cache;
        }
        if let Some(schema) = call.schema {
            let format = &mut body["output_config"]["format"];
            format["type"] = "json_schema".into();
            format["schema"] = schema::strict(schema, Optional::Allowed);
        }
        if self.thinks(call.model) {
            body["output_config"]["effort"] = json!(match call.tier {
                Tier::Fast => "low",
                Tier::Main => "medium",
            });
        }
        body
    }

    fn decode(&self, answer: &Value) -> Result<Draft, ModelError> {
        let blocks = answer["content"].as_array().ok_or(ModelError::Malformed)?;
        let calls: Vec<_> = blocks
            .iter()
            .filter(|block| block["type"] == "tool_use")
            .map(|block| ToolCall {
                id: string(&block["id"]),
                name: string(&block["name"]),
                arguments: block["input"].to_string(),
            })
            .collect();
        let stop = match answer["stop_reason"].as_str() {
            Some("end_turn" | "stop_sequence" | "tool_use") => Stop::Done,
            Some("pause_turn") => Stop::Paused,
            Some("max_tokens" | "model_context_window_exceeded") => Stop::Truncated,
            Some("refusal") => Stop::Refused,
            Some("schema_enforcement_failed") => Stop::Invalid,
            // A reason added since: its text will do, but its calls may not be whole.
            _ if calls.is_empty() => Stop::Done,
            _ => Stop::Invalid,
        };
        let thought = blocks
            .iter()
            .any(|block| block["type"] == "thinking" || block["type"] == "redacted_thinking");
        let usage = &answer["usage"];
        Ok(Draft {
            text: wire::text_of(blocks),
            calls,
            stop,
            usage: Usage {
                input: tokens(&usage["input_tokens"]),
                output: tokens(&usage["output_tokens"]),
                cache_read: tokens(&usage["cache_read_input_tokens"]),
                cache_write: tokens(&usage["cache_creation_input_tokens"]),
            },
            thought,
            echo: (thought || stop == Stop::Paused)
                .then(|| blocks.iter().filter(|block| !is_blank_text(block)).cloned().collect()),
        })
    }
}

/// Models sometimes write these, and the API refuses to take them back.
fn is_blank_text(block: &Value) -> bool {
    block["type"] == "text" && string(&block["text"]).trim().is_empty()
}

fn messages(call: &Call<'_>) -> Vec<Value> {
    let mut turns: Vec<(&str, Vec<Value>)> = Vec::new();
    let mut ids = CallIds::Own;
    let last_stale = last_turn_with_other_tools(call.request);
    for (turn, message) in call.request.messages.iter().enumerate() {
        let (role, blocks) = match message {
            Message::User { text, media } => {
                ("user", call.user_parts(text, media).into_iter().map(user_block).collect())
            }
            Message::Assistant(reply) => {
                ids = if reply.model == call.model { CallIds::Own } else { CallIds::Foreign(turn) };
                let echo = call.echo(reply).filter(|_| Some(turn) > last_stale);
                ("assistant", assistant_blocks(reply, echo, ids))
            }
            Message::ToolResults(results) => {
                ("user", results.iter().map(|result| result_block(result, ids)).collect())
            }
        };
        match turns.last_mut() {
            Some((last, earlier)) if *last == role => earlier.extend(blocks),
            _ => turns.push((role, blocks)),
        }
    }
    let turn = |(role, content)| {
        Value::from_iter([("role", json!(role)), ("content", Value::Array(content))])
    };
    turns.into_iter().map(turn).collect()
}

/// Thinking is bound to the tools that were on offer. The oldest blocks may be left out but none
/// from the middle, so all go up to this turn.
fn last_turn_with_other_tools(request: &Request) -> Option<usize> {
    let current = LazyCell::new(|| request.tools_digest());
    request.messages.iter().rposition(|message| match message {
        Message::Assistant(reply) => reply.tools_digest.as_ref().is_some_and(|it| *it != *current),
        _ => false,
    })
}

/// Other providers' call ids may repeat from turn to turn, or hold characters refused here.
#[derive(Clone, Copy)]
enum CallIds {
    Own,
    Foreign(usize),
}

impl CallIds {
    fn write(self, id: &str) -> String {
        match self {
            Self::Own => id.to_owned(),
            Self::Foreign(turn) => {
                format!("turn{turn}_{}", id.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
            }
        }
    }
}

fn user_block(part: ContentPart) -> Value {
    match part {
        ContentPart::Text(text) => json!({"type": "text", "text": text}),
        ContentPart::File { media_type, base64 } => json!({
            "type": if media_type == PDF { "document" } else { "image" },
            "source": {"type": "base64", "media_type": media_type, "data": base64},
        }),
    }
}

fn assistant_blocks(reply: &Reply, echo: Option<Value>, ids: CallIds) -> Vec<Value> {
    if let Some(Value::Array(blocks)) = echo
        && !blocks.is_empty()
    {
        return blocks;
    }
    let text = (reply.calls.is_empty() || !reply.text.is_empty())
        .then(|| json!({"type": "text", "text": or_placeholder(&reply.text)}));
    let calls = reply.calls.iter().map(|tool| {
        let input = tool.arguments_or_empty();
        json!({"type": "tool_use", "id": ids.write(&tool.id), "name": tool.name, "input": input})
    });
    text.into_iter().chain(calls).collect()
}

fn result_block(result: &ToolResult, ids: CallIds) -> Value {
    let mut block = json!({
        "type": "tool_result",
        "tool_use_id": ids.write(&result.call_id),
        "content": or_placeholder(&result.content),
    });
    if result.is_error {
        block["is_error"] = json!(true);
    }
    block
}
