//! A failed call: its cause, and what the provider said about it.
//!
//! Providers quote prompts and keys in their messages. Keys are removed here. What is left may still
//! be a person's words, so neither `Display` nor `Debug` shows it, and it cannot be logged by accident.

use std::{borrow::Cow, fmt};

use reqwest::StatusCode;
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use super::{error::ModelError, wire};
use crate::base::{clip, one_line, without_invisible, without_tokens};

const MAX_MESSAGE_CHARS: usize = 500;
const HIDDEN_KEY: &str = "[key]";
/// A shorter key is a placeholder for a local server, and may well be part of an ordinary word.
const SHORTEST_REAL_KEY: usize = 8;

#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct ModelFailure {
    pub cause: ModelError,
    provider_message: Option<String>,
}

impl ModelFailure {
    /// `body` is that of an error response, or the error inside a 200.
    pub(super) fn from_response(
        status: StatusCode,
        body: &str,
        key: Option<&SecretString>,
    ) -> Self {
        let key = key.map_or("", |key| key.expose_secret());
        let printable = without_invisible(&message_in(body).replace(char::is_control, " "));
        // Cut last, or half a key could stay.
        let message = one_line(&without_keys(&without_tokens(&printable), key));
        Self {
            cause: ModelError::from_response(status, body),
            provider_message: (!message.is_empty()).then(|| clip(&message, MAX_MESSAGE_CHARS)),
        }
    }

    /// For the operator alone: never for a person, a model or the log.
    pub fn provider_message(&self) -> Option<&str> {
        self.provider_message.as_deref()
    }

    /// The cause, followed by the provider's message. For the operator alone, as that is.
    pub fn for_operator(&self) -> String {
        match self.provider_message() {
            Some(message) => format!("{self}. The provider said: {message}"),
            None => self.to_string(),
        }
    }
}

impl From<ModelError> for ModelFailure {
    fn from(cause: ModelError) -> Self {
        Self { cause, provider_message: None }
    }
}

impl fmt::Debug for ModelFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ModelFailure").field("cause", &self.cause).finish_non_exhaustive()
    }
}

/// The message wherever servers put it, or else the whole body.
fn message_in(body: &str) -> String {
    let Ok(json) = wire::parse_answer(body.as_bytes()) else { return body.to_owned() };
    let error = json.get("error").filter(|error| !error.is_null()).unwrap_or(&json);
    // OpenRouter's own message says little, and `raw` holds that of the provider behind it.
    let places = [error, &error["message"], &error["detail"], &error["metadata"]["raw"]];
    let found: Vec<_> = places.into_iter().filter_map(Value::as_str).collect();
    if found.is_empty() { error.to_string() } else { found.join(": ") }
}

/// A response as text. A gateway may repeat our key even in one that is no error.
pub(super) fn without_own_key<'a>(body: &'a [u8], key: Option<&SecretString>) -> Cow<'a, str> {
    let (body, key) = (String::from_utf8_lossy(body), key.map_or("", |key| key.expose_secret()));
    match key.len() >= SHORTEST_REAL_KEY && body.contains(key) {
        true => body.replace(key, HIDDEN_KEY).into(),
        false => body,
    }
}

/// Hides our own key, and any word that looks like a key, whole or partly masked.
fn without_keys(message: &str, key: &str) -> String {
    let is_real = key.len() >= SHORTEST_REAL_KEY;
    let message = if is_real { message.replace(key, HIDDEN_KEY) } else { message.to_owned() };
    let ends_word = |c: char| !c.is_ascii_alphanumeric() && !"-_*".contains(c);
    let pieces = message.split_inclusive(ends_word).flat_map(|piece| {
        let word = piece.trim_end_matches(ends_word);
        let is_key = (word == key && !key.is_empty())
            || word.starts_with("sk-")
            || word.starts_with("sk_")
            || word.contains("****");
        [if is_key { HIDDEN_KEY } else { word }, &piece[word.len()..]]
    });
    pieces.collect()
}
