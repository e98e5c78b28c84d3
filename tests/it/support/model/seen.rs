//! A request to the fake model, the same to a test whichever format it came in.

use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wire {
    Anthropic,
    /// Chat completions.
    OpenAi,
    Responses,
}

impl Wire {
    pub const ALL: [Self; 3] = [Self::Anthropic, Self::OpenAi, Self::Responses];
}

/// Which part of the service is asking, told from the shape of its request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Classifier,
    Planner,
    Specialist,
    Writer,
}

#[derive(Debug, Clone)]
pub struct Seen {
    pub wire: Wire,
    pub model: String,
    pub system: String,
    pub tools: Vec<String>,
    pub schema: Option<Value>,
    pub max_tokens: u64,
    /// The size of the body.
    pub bytes: usize,
    pub body: Value,
    /// Why the fake refused the request, if it did.
    pub refused: Option<String>,
    pub(super) items: Vec<Item>,
}

#[derive(Debug, Clone)]
pub(super) enum Item {
    User(String),
    Assistant(String),
    Media(String),
    Call { id: String, name: String },
    Result { id: String, content: String, is_error: bool },
}

impl Item {
    /// In OpenAI's formats, only its text says that a tool failed.
    pub(super) fn unflagged_result(id: String, text: &str) -> Self {
        let failure = text.strip_prefix("Error: ");
        Self::Result {
            id,
            is_error: failure.is_some(),
            content: failure.unwrap_or(text).to_owned(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SeenResult {
    /// The tool that was called.
    pub name: String,
    pub content: String,
    pub is_error: bool,
}

impl Seen {
    pub fn role(&self) -> Role {
        if self.asks_for("needsAsyncWork") {
            Role::Classifier
        } else if self.asks_for("steps") {
            Role::Planner
        } else if self.tools.is_empty() {
            Role::Writer
        } else {
            Role::Specialist
        }
    }

    /// Whether the output schema has this field.
    pub fn asks_for(&self, field: &str) -> bool {
        self.schema.as_ref().is_some_and(|schema| schema["properties"].get(field).is_some())
    }

    pub fn has_tool(&self, name: &str) -> bool {
        self.tools.iter().any(|tool| tool == name)
    }

    /// All messages, tool results included, without the system prompt.
    pub fn text(&self) -> String {
        let texts = self.items.iter().filter_map(|item| match item {
            Item::User(text) | Item::Assistant(text) | Item::Result { content: text, .. } => {
                Some(text.as_str())
            }
            Item::Media(_) | Item::Call { .. } => None,
        });
        texts.collect::<Vec<_>>().join("\n")
    }

    /// Whether these words are in the system prompt or in any message.
    pub fn mentions(&self, words: &str) -> bool {
        self.system.contains(words) || self.text().contains(words)
    }

    /// The type of each attachment.
    pub fn media(&self) -> Vec<&str> {
        let types = self.items.iter().filter_map(|item| match item {
            Item::Media(media_type) => Some(media_type.as_str()),
            _ => None,
        });
        types.collect()
    }

    /// The results of every turn so far, oldest first.
    pub fn tool_results(&self) -> Vec<SeenResult> {
        let mut names = std::collections::HashMap::new();
        let mut results = Vec::new();
        for item in &self.items {
            match item {
                Item::Call { id, name } => drop(names.insert(id, name)),
                Item::Result { id, content, is_error } => results.push(SeenResult {
                    name: names[id].clone(),
                    content: content.clone(),
                    is_error: *is_error,
                }),
                _ => {}
            }
        }
        results
    }
}

pub(super) fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
