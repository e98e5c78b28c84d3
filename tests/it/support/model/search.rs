//! The fake's hosted web search, in Anthropic's form and in OpenAI's. It is not scripted: it
//! answers with the hits that a test has given it.

use axum::http::HeaderMap;
use serde_json::{Value, json};

use super::{
    rules::{self, Verdict, require},
    seen::{Seen, Wire, list, string},
};

#[derive(Clone, Default)]
pub struct HostedSearch {
    /// Each is a title, an address and some of its text.
    pub hits: Vec<[String; 3]>,
    /// What the model makes of them.
    pub summary: String,
    /// Whether the search fails inside a 200, after which the model answers from memory.
    pub is_down: bool,
    /// How many of Anthropic's next answers pause the turn before the search has run.
    pub pauses: usize,
    /// Whether OpenAI's answer runs out of tokens.
    pub is_cut_short: bool,
    /// The body of each request.
    pub requests: Vec<Value>,
}

pub(super) fn is_asked_for(seen: &Seen) -> bool {
    string(&seen.body["tools"][0]["type"]).starts_with("web_search")
}

pub(super) fn check(seen: &Seen, headers: &HeaderMap) -> Verdict {
    let (body, tool) = (&seen.body, &seen.body["tools"][0]);
    rules::key(headers, true)?;
    require(!rules::is_retired(&seen.model) && seen.max_tokens >= 16, "model or limit: invalid")?;
    let only = |object: &Value, known: &str| {
        let mut names = object.as_object().into_iter().flat_map(|fields| fields.keys());
        require(names.all(|name| known.split(' ').any(|it| it == name)), "unknown parameter")
    };
    let place = &tool["user_location"];
    only(place, "type city region country timezone")?;
    require(place.is_null() || place["type"] == "approximate", "user_location.type: invalid")?;
    require(string(&place["timezone"]).parse::<chrono_tz::Tz>().is_ok(), "timezone: invalid")?;
    if seen.wire == Wire::Anthropic {
        require(headers.contains_key("anthropic-version"), "anthropic-version: required")?;
        only(body, "model max_tokens system messages tools output_config")?;
        only(tool, "type name max_uses user_location allowed_callers allowed_domains")?;
        let is_direct =
            tool["type"] == "web_search_20250305" || tool["allowed_callers"][0] == "direct";
        require(is_direct && tool["name"] == "web_search", "tools.0: not supported by this model")?;
        require(seen.schema.is_none(), "citations cannot be used with output_config.format")
    } else {
        only(
            body,
            "model instructions input tools reasoning max_output_tokens max_tool_calls store",
        )?;
        only(tool, "type filters user_location")?;
        require(tool["type"] == "web_search" && !list(&body["input"]).is_empty(), "tools: invalid")
    }
}

impl HostedSearch {
    pub(super) fn answer(&mut self, seen: &Seen) -> Value {
        self.requests.push(seen.body.clone());
        if seen.wire == Wire::Anthropic && self.pauses > 0 {
            self.pauses -= 1;
            return json!({
                "type": "message", "role": "assistant", "stop_reason": "pause_turn",
                "content": [{"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {}}],
                "usage": {"input_tokens": 8000, "output_tokens": 200},
            });
        }
        let hits = || self.hits.iter().filter(|_| !self.is_down);
        let text = if self.is_down { "From memory, I would say noon." } else { &self.summary };
        if seen.wire == Wire::Responses {
            let cited = hits().map(|[title, url, _]| {
                json!({"type": "url_citation", "url": url, "title": title, "start_index": 0, "end_index": 1})
            });
            let part = json!({"type": "output_text", "text": text, "annotations": cited.collect::<Value>()});
            let status = if self.is_down { "failed" } else { "completed" };
            return json!({
                "status": if self.is_cut_short { "incomplete" } else { "completed" }, "error": null,
                "output": [
                    {"type": "web_search_call", "id": "ws_1", "status": status, "action": {"type": "search"}},
                    {"type": "message", "role": "assistant", "content": [part]},
                ],
                "usage": {"input_tokens": 8000, "output_tokens": 200},
            });
        }
        let results = hits().map(|[title, url, _]| {
            json!({"type": "web_search_result", "url": url, "title": title, "encrypted_content": "sealed"})
        });
        let cited = hits().take(1).map(|[title, url, text]| {
            json!({"type": "web_search_result_location", "url": url, "title": title, "cited_text": text})
        });
        let content = match self.is_down {
            true => json!({"type": "web_search_tool_result_error", "error_code": "unavailable"}),
            false => results.collect(),
        };
        json!({
            "type": "message", "role": "assistant", "stop_reason": "end_turn",
            "content": [
                {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {}},
                {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": content},
                {"type": "text", "text": text, "citations": cited.collect::<Value>()},
            ],
            "usage": {
                "input_tokens": 8000, "output_tokens": 200,
                "server_tool_use": {"web_search_requests": u8::from(!self.is_down)},
            },
        })
    }
}
