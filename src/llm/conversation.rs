//! What is said to a model and what it says back, in terms that name no provider.

use std::{ops::AddAssign, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tier {
    /// For answers that someone is waiting on.
    Fast,
    Main,
}

#[derive(Debug, Clone, Default)]
pub struct Request {
    /// Cached by the provider, so what changes between calls belongs in `messages`.
    pub system: String,
    pub messages: Vec<Message>,
    pub tools: Vec<Arc<ToolSpec>>,
    /// When given, the reply's text is JSON of this shape.
    pub schema: Option<Value>,
    /// The budget for the visible answer. Room for thinking is added where it is needed.
    pub max_tokens: u32,
    /// When the caller cannot wait out a model that hangs: how soon the other one is asked too.
    pub hedge_after: Option<Duration>,
}

impl Request {
    pub(super) fn tools_digest(&self) -> String {
        let tools: Value = self.tools.iter().map(|tool| json!(**tool)).collect();
        hex::encode(&Sha256::digest(tools.to_string())[..8])
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    pub schema: Value,
}

#[derive(Debug, Clone)]
pub enum Message {
    User { text: String, media: Vec<Media> },
    Assistant(Reply),
    ToolResults(Vec<ToolResult>),
}

impl Message {
    pub fn user(text: impl Into<String>) -> Self {
        Self::User { text: text.into(), media: Vec::new() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Media {
    pub media_type: String,
    pub bytes: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolResult {
    pub call_id: String,
    pub content: String,
    pub is_error: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    /// What a person may see: no reasoning and no NUL.
    pub text: String,
    /// Empty unless `stop` is [`Stop::ToolUse`].
    pub calls: Vec<ToolCall>,
    pub stop: Stop,
    pub usage: Usage,
    /// The configured name of the model that answered, which may be the fallback.
    pub model: String,
    /// What that model must be shown again, untouched, on its next turn. It is JSON kept as text,
    /// so that storing the reply cannot alter it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) echo: Option<String>,
    /// Of the tools that were on offer when the echo was written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) tools_digest: Option<String>,
}

impl Reply {
    /// The echo, if it is this model's own. Reasoning means nothing to any other.
    pub(super) fn echo_for(&self, model: &str) -> Option<Value> {
        let echo = self.echo.as_deref().filter(|_| self.model == model)?;
        serde_json::from_str(echo).ok()
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// As the model wrote them, so possibly not JSON.
    pub arguments: String,
}

impl ToolCall {
    /// The arguments for a later request's history, where servers insist on a JSON object.
    pub(super) fn arguments_or_empty(&self) -> Value {
        Value::Object(serde_json::from_str(&self.arguments).unwrap_or_default())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    Done,
    ToolUse,
    /// The provider interrupted a long turn. Sending the reply back continues it.
    Paused,
    /// The output budget or the context window ran out.
    Truncated,
    Refused,
    /// The provider disowned its own output.
    Invalid,
}

/// Tokens billed. `input` excludes those read from the cache or written to it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub input: u32,
    pub output: u32,
    pub cache_read: u32,
    pub cache_write: u32,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, more: Self) {
        self.input = self.input.saturating_add(more.input);
        self.output = self.output.saturating_add(more.output);
        self.cache_read = self.cache_read.saturating_add(more.cache_read);
        self.cache_write = self.cache_write.saturating_add(more.cache_write);
    }
}
