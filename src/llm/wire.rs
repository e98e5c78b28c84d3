//! What a provider's wire format has to supply, and the parts that all of them share.

use base64::prelude::*;
use reqwest::RequestBuilder;
use secrecy::ExposeSecret;
use serde_json::Value;
use url::Url;

use super::{
    conversation::{Media, Reply, Request, Stop, Tier, ToolCall, Usage},
    error::ModelError,
    schema,
};
use crate::base::{config::Endpoint, count_values};

const IMAGE_TYPES: [&str; 4] = ["image/jpeg", "image/png", "image/gif", "image/webp"];
pub(super) const PDF: &str = "application/pdf";
/// Providers count the base64 form: 10 MB for an image, 32 MB for a whole request.
const MAX_IMAGE_BYTES: usize = 7_500_000;
const MAX_PDF_BYTES: usize = 20_000_000;
/// OpenRouter's list of its models is the largest honest answer.
const MAX_ANSWER_VALUES: usize = 100_000;
/// Several times what the most tokens that any agent asks for can spell.
const MAX_REPLY_BYTES: usize = 256 << 10;
/// Of the JSON inside a reply, which is parsed and copied again at each stage.
const MAX_REPLY_VALUES: usize = 20_000;

/// The defaults are OpenAI's ways, which most servers copy.
pub(super) trait Wire: Sync {
    fn chat_path(&self) -> &'static str;

    fn url(&self, base: &Url, path: &str) -> Url {
        join(base, path)
    }

    fn authorize(&self, request: RequestBuilder, account: &Endpoint) -> RequestBuilder {
        match &account.api_key {
            Some(key) => request.bearer_auth(key.expose_secret()),
            None => request,
        }
    }

    /// Whether the model of this name is known to spend output tokens on thinking.
    fn thinks(&self, model: &str) -> bool;

    fn encode(&self, call: &Call<'_>) -> Value;

    fn decode(&self, answer: &Value) -> Result<Draft, ModelError>;
}

/// A request as it is put to one model. What that model has refused is switched off.
pub(super) struct Call<'a> {
    pub request: &'a Request,
    pub model: &'a str,
    pub tier: Tier,
    pub max_tokens: u32,
    /// The schema that the provider enforces. One that it would not is described in the prompt.
    pub schema: Option<&'a Value>,
    pub with_reasoning: bool,
    pub with_media: bool,
}

/// A reply as the provider gave it, not yet made safe.
pub(super) struct Draft {
    pub text: String,
    pub calls: Vec<ToolCall>,
    /// [`Stop::Done`] for any natural end, since servers differ on how they mark tool use.
    pub stop: Stop,
    pub usage: Usage,
    pub thought: bool,
    pub echo: Option<Value>,
}

impl Draft {
    /// A reply that is larger than any that was asked for is dropped, as one that was cut off.
    pub fn bounded(self) -> Self {
        let calls = self.calls.iter().flat_map(|call| [&call.id, &call.name, &call.arguments]);
        let texts = calls.chain([&self.text]);
        let bytes: usize = texts.clone().map(String::len).sum();
        let values = || texts.map(|text| count_values(text.as_bytes())).sum::<usize>();
        if bytes <= MAX_REPLY_BYTES && values() <= MAX_REPLY_VALUES {
            return self;
        }
        Self { text: String::new(), calls: Vec::new(), stop: Stop::Truncated, echo: None, ..self }
    }
}

pub(super) fn parse_answer(body: &[u8]) -> Result<Value, ModelError> {
    let is_modest = count_values(body) <= MAX_ANSWER_VALUES;
    is_modest.then(|| serde_json::from_slice(body).ok()).flatten().ok_or(ModelError::Malformed)
}

pub(super) enum ContentPart {
    Text(String),
    File { media_type: &'static str, base64: String },
}

impl Call<'_> {
    pub fn system(&self) -> String {
        if self.schema.is_some() { self.request.system.clone() } else { self.system_with_schema() }
    }

    /// For a server that may not enforce the schema.
    pub fn system_with_schema(&self) -> String {
        let system = &self.request.system;
        match &self.request.schema {
            Some(schema) => {
                let outline = schema::outline(schema);
                format!("{system}\n\nAnswer with only a JSON object of this form: {outline}")
            }
            None => system.clone(),
        }
    }

    pub fn echo(&self, reply: &Reply) -> Option<Value> {
        reply.echo_for(self.model).filter(|_| self.with_reasoning)
    }

    /// A person's turn: never empty, and with attachments first, where models read them best.
    pub fn user_parts(&self, text: &str, media: &[Media]) -> Vec<ContentPart> {
        let mut parts: Vec<_> = media.iter().map(|media| self.attachment(media)).collect();
        if parts.is_empty() || !text.trim().is_empty() {
            parts.push(ContentPart::Text(or_placeholder(text).to_owned()));
        }
        parts
    }

    fn attachment(&self, media: &Media) -> ContentPart {
        match media.readable_type().filter(|_| self.with_media) {
            Some(media_type) => {
                ContentPart::File { media_type, base64: BASE64_STANDARD.encode(&media.bytes) }
            }
            None => ContentPart::Text(
                "[An attachment is here that you cannot read. Say so.]".to_owned(),
            ),
        }
    }
}

impl Media {
    /// The type to declare, if models take this kind of file at this size.
    pub fn readable_type(&self) -> Option<&'static str> {
        let declared = essence(&self.media_type).replace("image/jpg", "image/jpeg");
        let known = IMAGE_TYPES.into_iter().chain([PDF]).find(|known| *known == declared)?;
        let limit = if known == PDF { MAX_PDF_BYTES } else { MAX_IMAGE_BYTES };
        (1..=limit).contains(&self.bytes.len()).then_some(known)
    }
}

/// A media type without its parameters.
pub(super) fn essence(media_type: &str) -> String {
    media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

/// Providers refuse blank content.
pub(super) fn or_placeholder(text: &str) -> &str {
    if text.trim().is_empty() { "(empty)" } else { text }
}

/// Appends to the base's own path and keeps its query, which some gateways need.
pub(super) fn join(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}/{path}", base.path().trim_end_matches('/')));
    url
}

/// The version in a name: (5, 6) for `claude-sonnet-5-6` and for `gpt-5.6-luna`.
pub(super) fn version(model: &str) -> Option<(u8, u8)> {
    // What follows the year in `gpt-4o-2024-08-06` is a date.
    let is_year = |word: &str| word.len() >= 4 && word.bytes().all(|byte| byte.is_ascii_digit());
    let words = model.split(['-', '.']).take_while(|word| !is_year(word));
    let mut numbers = words.map(str::parse).skip_while(Result::is_err);
    Some((numbers.next()?.ok()?, numbers.next().and_then(Result::ok).unwrap_or(0)))
}

pub(super) fn tokens(count: &Value) -> u32 {
    count.as_u64().map_or(0, |count| u32::try_from(count).unwrap_or(u32::MAX))
}

pub(super) fn string(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// The text of those content blocks that are text.
pub(super) fn text_of(blocks: &[Value]) -> String {
    let texts = blocks.iter().filter(|block| block["type"] == "text");
    texts.filter_map(|block| block["text"].as_str()).collect()
}
