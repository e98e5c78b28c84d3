//! OpenAI's chat completions, which Ollama, llama.cpp and OpenRouter also speak.

use serde_json::{Map, Value, json};

use super::{
    conversation::{Message, Reply, Stop, ToolCall, ToolResult},
    error::ModelError,
    openai::{self, Dialect},
    schema::{self, Optional},
    wire::{self, Call, ContentPart, Draft, PDF, Wire, or_placeholder, string, tokens},
};

/// Where servers put a model's reasoning. Some refuse a tool result unless it comes back.
const REASONING_FIELDS: [&str; 3] = ["reasoning_details", "reasoning_content", "reasoning"];

pub(super) struct ChatCompletions;

impl Wire for ChatCompletions {
    fn chat_path(&self) -> &'static str {
        "chat/completions"
    }

    fn thinks(&self, model: &str) -> bool {
        Dialect::of(model) == Dialect::Reasoning
    }

    fn encode(&self, call: &Call<'_>) -> Value {
        let mut body = json!({"model": call.model, "messages": messages(call)});
        let tools = &call.request.tools;
        let dialect = Dialect::of(call.model);
        if dialect == Dialect::Compatible {
            body["max_tokens"] = json!(call.max_tokens);
        } else {
            body["max_completion_tokens"] = json!(call.max_tokens);
            // Whatever the project's default, people's texts are not kept in the provider's logs.
            body["store"] = json!(false);
        }
        if dialect == Dialect::Reasoning {
            // Recent models take tools on this API only with reasoning switched off.
            let must_not_reason = !tools.is_empty() && wire::version(call.model) >= Some((5, 4));
            body["reasoning_effort"] = json!(if must_not_reason { "none" } else { "low" });
        }
        if !tools.is_empty() {
            let tools = tools.iter().map(|tool| {
                json!({"type": "function", "function": {
                    "name": tool.name, "description": tool.description, "parameters": tool.schema,
                }})
            });
            body["tools"] = tools.collect();
        }
        if let Some(schema) = call.schema {
            let schema = schema::strict(schema, Optional::Nullable);
            body["response_format"] = json!({
                "type": "json_schema",
                "json_schema": {"name": "answer", "schema": schema, "strict": true},
            });
        }
        body
    }

    fn decode(&self, answer: &Value) -> Result<Draft, ModelError> {
        let choice = &answer["choices"][0];
        let message = &choice["message"];
        if !message.is_object() {
            return Err(ModelError::Malformed);
        }
        let stop = match choice["finish_reason"].as_str() {
            _ if has_content(&message["refusal"]) => Stop::Refused,
            Some("length") => Stop::Truncated,
            Some("content_filter") => Stop::Refused,
            Some("error") => Stop::Invalid,
            _ => Stop::Done,
        };
        let reasoning = reasoning_in(message);
        let reasoning_tokens = &answer["usage"]["completion_tokens_details"]["reasoning_tokens"];
        Ok(Draft {
            text: match &message["content"] {
                Value::Array(parts) => wire::text_of(parts),
                content => string(content),
            },
            calls: tool_calls(message),
            stop,
            usage: openai::usage(&answer["usage"], "prompt_tokens", "completion_tokens"),
            thought: !reasoning.is_empty() || tokens(reasoning_tokens) > 0,
            echo: (!reasoning.is_empty()).then_some(Value::Object(reasoning)),
        })
    }
}

fn reasoning_in(message: &Value) -> Map<String, Value> {
    let present = REASONING_FIELDS.into_iter().filter(|field| has_content(&message[*field]));
    present.map(|field| (field.to_owned(), message[field].clone())).collect()
}

fn has_content(field: &Value) -> bool {
    match field {
        Value::Null => false,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        _ => true,
    }
}

fn tool_calls(message: &Value) -> Vec<ToolCall> {
    let calls = message["tool_calls"].as_array().into_iter().flatten();
    openai::tool_calls(calls.map(|call| (&call["id"], &call["function"])))
}

fn messages(call: &Call<'_>) -> Vec<Value> {
    let mut messages = Vec::new();
    let system = call.system();
    if !system.trim().is_empty() {
        messages.push(json!({"role": "system", "content": system}));
    }
    for message in &call.request.messages {
        match message {
            Message::User { text, media } => {
                let content = user_content(call.user_parts(text, media));
                messages.push(json!({"role": "user", "content": content}));
            }
            Message::Assistant(reply) => messages.push(assistant(call, reply)),
            Message::ToolResults(results) => messages.extend(results.iter().map(tool_result)),
        }
    }
    messages
}

/// A plain string where that will do, since not every server takes a list of parts.
fn user_content(parts: Vec<ContentPart>) -> Value {
    let texts = parts.iter().map(|part| match part {
        ContentPart::Text(text) => Some(text.as_str()),
        ContentPart::File { .. } => None,
    });
    match texts.collect::<Option<Vec<_>>>() {
        Some(texts) => json!(texts.join("\n")),
        None => parts.into_iter().map(user_part).collect(),
    }
}

fn user_part(part: ContentPart) -> Value {
    match part {
        ContentPart::Text(text) => json!({"type": "text", "text": text}),
        ContentPart::File { media_type, base64 } => {
            let url = format!("data:{media_type};base64,{base64}");
            if media_type == PDF {
                json!({"type": "file", "file": {"filename": "attachment.pdf", "file_data": url}})
            } else {
                json!({"type": "image_url", "image_url": {"url": url}})
            }
        }
    }
}

fn assistant(call: &Call<'_>, reply: &Reply) -> Value {
    let mut message = Value::Object(reasoning_in(&call.echo(reply).unwrap_or_default()));
    message["role"] = json!("assistant");
    if reply.calls.is_empty() {
        message["content"] = json!(or_placeholder(&reply.text));
    } else {
        let calls = reply.calls.iter().map(|tool| {
            json!({"id": tool.id, "type": "function", "function": {
                "name": tool.name, "arguments": tool.arguments_or_empty().to_string(),
            }})
        });
        message["content"] = json!(reply.text);
        message["tool_calls"] = calls.collect();
    }
    message
}

fn tool_result(result: &ToolResult) -> Value {
    json!({"role": "tool", "tool_call_id": result.call_id, "content": openai::result_text(result)})
}
