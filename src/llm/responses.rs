//! OpenAI's Responses API, the only one on which its current models both reason and call tools.
//!
//! OpenAI is asked to store nothing. Each request therefore carries the whole conversation, with
//! the model's earlier output, encrypted reasoning included, as the model wrote it.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{
    conversation::{Message, Reply, Stop, Tier},
    error::ModelError,
    openai::{self, Dialect},
    schema::{self, Optional},
    wire::{Call, ContentPart, Draft, PDF, Wire, or_placeholder, tokens},
};

/// The API refuses a lower limit.
const MIN_OUTPUT_TOKENS: u32 = 16;

pub(super) struct Responses;

impl Wire for Responses {
    fn chat_path(&self) -> &'static str {
        "responses"
    }

    fn thinks(&self, model: &str) -> bool {
        Dialect::of(model) == Dialect::Reasoning
    }

    fn encode(&self, call: &Call<'_>) -> Value {
        let mut body = json!({
            "model": call.model,
            "input": input(call),
            "max_output_tokens": call.max_tokens.max(MIN_OUTPUT_TOKENS),
            // The default keeps people's texts for 30 days or more.
            "store": false,
        });
        // Other servers support this API in part, and may drop the schema unannounced.
        let is_openai = Dialect::of(call.model) != Dialect::Compatible;
        let system = if is_openai { call.system() } else { call.system_with_schema() };
        if !system.trim().is_empty() {
            body["instructions"] = json!(system);
        }
        // The `pro` models refuse the lower efforts.
        if self.thinks(call.model) && !call.model.contains("-pro") {
            body["reasoning"]["effort"] = json!(match call.tier {
                Tier::Fast => "low",
                Tier::Main => "medium",
            });
        }
        if !call.request.tools.is_empty() {
            // Left out, `strict` is tried, and the model then fills in every optional field.
            let tools = call.request.tools.iter().map(|tool| {
                json!({
                    "type": "function", "name": tool.name, "description": tool.description,
                    "parameters": tool.schema, "strict": false,
                })
            });
            body["tools"] = tools.collect();
        }
        if let Some(schema) = call.schema {
            let schema = schema::strict(schema, Optional::Nullable);
            body["text"]["format"] =
                json!({"type": "json_schema", "name": "answer", "schema": schema, "strict": true});
        }
        body
    }

    fn decode(&self, answer: &Value) -> Result<Draft, ModelError> {
        let output = answer["output"].as_array().ok_or(ModelError::Malformed)?;
        let of_type = |kind: &'static str| output.iter().filter(move |item| item["type"] == kind);
        let calls = openai::tool_calls(of_type("function_call").map(|it| (&it["call_id"], it)));
        let is_refusal = of_type("message").flat_map(parts).any(|part| part["type"] == "refusal");
        let stop = match answer["status"].as_str() {
            _ if is_refusal => Stop::Refused,
            Some("completed") | None => Stop::Done,
            Some("incomplete") => match answer["incomplete_details"]["reason"].as_str() {
                Some("content_filter") => Stop::Refused,
                _ => Stop::Truncated,
            },
            Some(_) => Stop::Invalid,
        };
        // Commentary announces work. It is no answer, but may stand beside the calls it announces.
        let (commentary, answers): (Vec<_>, Vec<_>) =
            of_type("message").partition(|message| message["phase"] == "commentary");
        let shown = if answers.is_empty() && !calls.is_empty() { commentary } else { answers };
        let text = shown.into_iter().map(text_of).collect::<Vec<_>>().join("\n\n");

        // The API refuses reasoning that nothing follows.
        let last = output.iter().rposition(|item| item["type"] != "reasoning");
        let kept_ids =
            of_type("function_call").zip(&calls).all(|(it, call)| it["call_id"] == call.id);
        let replayable = last.filter(|_| stop == Stop::Done && kept_ids);
        let usage = &answer["usage"];
        Ok(Draft {
            text,
            calls,
            stop,
            usage: openai::usage(usage, "input_tokens", "output_tokens"),
            thought: of_type("reasoning").next().is_some()
                || tokens(&usage["output_tokens_details"]["reasoning_tokens"]) > 0,
            echo: replayable.map(|last| json!({"output": output[..=last]})),
        })
    }
}

fn parts(message: &Value) -> &[Value] {
    message["content"].as_array().map_or(&[], Vec::as_slice)
}

fn text_of(message: &Value) -> String {
    let texts = parts(message).iter().filter(|part| part["type"] == "output_text");
    texts.filter_map(|part| part["text"].as_str()).collect()
}

fn input(call: &Call<'_>) -> Vec<Value> {
    let mut items = Vec::new();
    // The ids that the latest turn's calls were given, if it had to be rewritten.
    let mut new_ids = HashMap::new();
    for (turn, message) in call.request.messages.iter().enumerate() {
        match message {
            Message::User { text, media } => {
                let parts = call.user_parts(text, media).into_iter().map(user_part);
                items.push(json!({"role": "user", "content": parts.collect::<Value>()}));
            }
            Message::Assistant(reply) => {
                new_ids.clear();
                match call.echo(reply).and_then(|mut echo| echo.get_mut("output").map(Value::take))
                {
                    Some(Value::Array(output)) => items.extend(output),
                    _ => items.extend(rewritten(reply, turn, &mut new_ids)),
                }
            }
            Message::ToolResults(results) => items.extend(results.iter().map(|result| {
                let id = new_ids.get(result.call_id.as_str()).unwrap_or(&result.call_id);
                let output = openai::result_text(result);
                json!({"type": "function_call_output", "call_id": id, "output": output})
            })),
        }
    }
    items
}

fn user_part(part: ContentPart) -> Value {
    match part {
        ContentPart::Text(text) => json!({"type": "input_text", "text": text}),
        ContentPart::File { media_type, base64 } => {
            let url = format!("data:{media_type};base64,{base64}");
            if media_type == PDF {
                json!({"type": "input_file", "filename": "attachment.pdf", "file_data": url})
            } else {
                json!({"type": "input_image", "image_url": url, "detail": "auto"})
            }
        }
    }
}

/// A turn that cannot be replayed, such as another model's. Its calls get new ids, since other
/// servers' ids may repeat from turn to turn or be too long.
fn rewritten<'a>(
    reply: &'a Reply,
    turn: usize,
    new_ids: &mut HashMap<&'a str, String>,
) -> Vec<Value> {
    let mut items = Vec::new();
    if reply.calls.is_empty() || !reply.text.is_empty() {
        items.push(json!({"role": "assistant", "content": or_placeholder(&reply.text)}));
    }
    for (index, tool) in reply.calls.iter().enumerate() {
        let (id, arguments) =
            (format!("turn{turn}_{index}"), tool.arguments_or_empty().to_string());
        items.push(json!({
            "type": "function_call", "call_id": id, "name": tool.name, "arguments": arguments,
        }));
        new_ids.insert(&tool.id, id);
    }
    items
}
