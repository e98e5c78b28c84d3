//! A server's tools and their output, reshaped into what model providers accept.

use rmcp::model::{
    CallToolRequestParams, CallToolResult, ContentBlock, JsonObject, ResourceContents, Tool,
};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{parameters::Aliases, settings::Exempt};
use crate::base::without_invisible;

/// Providers refuse a request with more tools, or with a longer name.
const MAX_TOOLS: usize = 128;
const MAX_ALIAS: usize = 64;
const MAX_DESCRIPTION_CHARS: usize = 1024;
const MAX_OUTPUT_CHARS: usize = 30_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RemoteTool {
    /// What the server calls it.
    pub name: String,
    /// What a model calls it. It stays the same across restarts, and no other tool has it.
    pub alias: String,
    pub description: String,
    pub schema: Value,
    /// Whether the operator lets it run without approval.
    pub is_exempt: bool,
    /// A server's claim to change nothing counts only for a tool that the operator exempted.
    pub is_read_only: bool,
    parameters: Aliases,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Output {
    pub text: String,
    pub is_error: bool,
}

impl RemoteTool {
    /// A model's arguments as the server gets them, under its own names for the parameters.
    pub fn arguments(&self, written: JsonObject) -> JsonObject {
        self.parameters.restore(written)
    }

    pub(super) fn request(&self, written: JsonObject) -> CallToolRequestParams {
        CallToolRequestParams::new(self.name.clone()).with_arguments(self.arguments(written))
    }

    pub(super) fn from_listing(server: &str, mut listed: Vec<Tool>, exempt: &Exempt) -> Vec<Self> {
        // A fixed order keeps the provider's prompt cache warm.
        listed.sort_by(|one, other| one.name.cmp(&other.name));
        listed.dedup_by(|one, other| one.name == other.name);
        let tools = listed.into_iter().take(MAX_TOOLS).map(|tool| {
            let is_exempt = exempt.covers(&tool.name);
            let claims_read_only = tool.annotations.and_then(|hints| hints.read_only_hint);
            let (schema, parameters) = Aliases::apply(plain_object(&tool.input_schema));
            Self {
                alias: alias(server, &tool.name),
                name: tool.name.into_owned(),
                description: bounded(&tool.description.unwrap_or_default(), MAX_DESCRIPTION_CHARS),
                schema,
                parameters,
                is_exempt,
                is_read_only: is_exempt && claims_read_only == Some(true),
            }
        });
        tools.collect()
    }
}

/// `server__tool`. Where that has to be altered or is ambiguous, a digest keeps it distinct.
fn alias(server: &str, tool: &str) -> String {
    let exact = format!("{server}__{tool}");
    let mut alias = plain(&exact);
    let is_ambiguous = server.contains("__") || server.ends_with('_');
    if alias != exact || alias.len() > MAX_ALIAS || is_ambiguous {
        let digest = hex::encode(&Sha256::digest(format!("{server}\0{tool}"))[..4]);
        alias.truncate(MAX_ALIAS - digest.len() - 1);
        alias = format!("{alias}_{digest}");
    }
    alias
}

/// Whether `alias` begins as the aliases of this server's tools do.
pub(super) fn could_be_of(server: &str, alias: &str) -> bool {
    // What is left of an alias that was cut to make room for its digest.
    const KEPT: usize = MAX_ALIAS - 9;
    alias.starts_with(&format!("{:.KEPT$}", plain(server) + "__"))
}

pub(super) fn plain(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

/// Providers want an object at the top, with no alternatives. Those are merged into one set of
/// fields, and the server goes on checking the combination.
fn plain_object(schema: &JsonObject) -> JsonObject {
    let mut schema = schema.clone();
    let fields_of = |schema: Option<&Value>| schema.and_then(Value::as_object).cloned();
    let mut fields = fields_of(schema.get("properties")).unwrap_or_default();
    for keyword in ["oneOf", "anyOf", "allOf"] {
        if let Some(Value::Array(branches)) = schema.shift_remove(keyword) {
            let more = branches.iter().filter_map(|branch| fields_of(branch.get("properties")));
            for (name, field) in more.flatten() {
                fields.entry(name).or_insert(field);
            }
        }
    }
    schema.shift_remove("$schema");
    schema.insert("type".to_owned(), json!("object"));
    schema.insert("properties".to_owned(), Value::Object(fields));
    schema
}

impl Output {
    pub(super) fn new(text: &str, is_error: bool) -> Self {
        Self { text: bounded(text, MAX_OUTPUT_CHARS), is_error }
    }
}

impl From<CallToolResult> for Output {
    fn from(result: CallToolResult) -> Self {
        let has_text = result.content.iter().any(|block| matches!(block, ContentBlock::Text(_)));
        // Servers are meant to repeat structured content as text, so it is rarely needed.
        let structured = result.structured_content.filter(|_| !has_text).map(|it| it.to_string());
        let parts: Vec<_> = result.content.into_iter().map(as_text).chain(structured).collect();
        Self::new(&parts.join("\n"), result.is_error == Some(true))
    }
}

fn as_text(block: ContentBlock) -> String {
    match block {
        ContentBlock::Text(content) => content.text,
        ContentBlock::Resource(embedded) => match embedded.resource {
            ResourceContents::TextResourceContents { text, .. } => text,
            _ => "[a file, not shown]".to_owned(),
        },
        ContentBlock::ResourceLink(link) => format!("[{}: {}]", link.name, link.uri),
        ContentBlock::Image(_) => "[an image, not shown]".to_owned(),
        _ => "[media, not shown]".to_owned(),
    }
}

/// Also drops what is invisible: orders hidden from the operator, and NUL, which Postgres refuses.
fn bounded(text: &str, max_chars: usize) -> String {
    let end = text.char_indices().nth(max_chars).map_or(text.len(), |(at, _)| at);
    without_invisible(&text[..end]) + if end < text.len() { " [cut off here]" } else { "" }
}
