//! Why a model gave no reply.
//!
//! A `ModelError` names the cause in our own words, so it is safe to log.

use reqwest::StatusCode;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("the model provider could not be reached")]
    Unreachable,
    #[error("the model did not answer in time")]
    TimedOut,
    #[error("the model provider is busy or down (HTTP {0})")]
    Unavailable(u16),
    #[error("the model provider refused the API key")]
    BadKey,
    #[error("the API key spans several workspaces, and none is chosen")]
    WorkspaceNeeded,
    #[error("the account with the model provider is out of credit or over its spending limit")]
    OutOfCredit,
    #[error("the model is unknown or retired, or the base URL is wrong (it often ends in /v1)")]
    UnknownModel,
    #[error("the request is larger than the model's context")]
    TooLarge,
    #[error("the model cannot call tools through this API")]
    ToolsRefused,
    #[error("the model provider refused the output schema")]
    SchemaRefused,
    #[error("the model could not read an attachment")]
    MediaRefused,
    #[error("the model provider refused the model's earlier reasoning")]
    ReasoningRefused,
    #[error("the model provider refused the request (HTTP {0})")]
    Refused(u16),
    #[error("the model provider's answer was not in the expected format")]
    Malformed,
}

/// Words in an error message, and the cause that they point to. The first match wins.
const CAUSES: [(&[&str], ModelError); 9] = [
    (&["anthropic-workspace-id"], ModelError::WorkspaceNeeded),
    (&["context_length", "context length", "context size", "is too long"], ModelError::TooLarge),
    (&["thinking", "signature", "reasoning_details"], ModelError::ReasoningRefused),
    (&["encrypted content", "encrypted_content", "'reasoning'"], ModelError::ReasoningRefused),
    (
        &["response_format", "json_schema", "output_config.format", "text.format"],
        ModelError::SchemaRefused,
    ),
    (&["image", "pdf", "multimodal", "content[", "message format"], ModelError::MediaRefused),
    (&["invalid_file", "unsupported_file", "file_data"], ModelError::MediaRefused),
    (&["support tools", "function tools", "tool use", "--jinja"], ModelError::ToolsRefused),
    (&["model_not_found", "not a valid model"], ModelError::UnknownModel),
];

const OUT_OF_CREDIT: [&str; 4] =
    ["insufficient_quota", "credit balance", "usage limits", "spend limit"];

impl ModelError {
    pub(super) fn from_response(status: StatusCode, body: &str) -> Self {
        let message = body.to_lowercase();
        let mentions = |words: &[&str]| words.iter().any(|word| message.contains(word));
        let cause = CAUSES.into_iter().find(|(words, _)| mentions(words)).map(|(_, cause)| cause);
        match status.as_u16() {
            401 | 403 => Self::BadKey,
            402 => Self::OutOfCredit,
            400 | 429 if mentions(&OUT_OF_CREDIT) => Self::OutOfCredit,
            413 => Self::TooLarge,
            status @ (400 | 422) => cause.unwrap_or(Self::Refused(status)),
            // OpenRouter says 404, and llama.cpp 500, when a model lacks an ability.
            404 | 500 if mentions(&["image input"]) => Self::MediaRefused,
            404 | 500 if mentions(&["support tool", "--jinja"]) => Self::ToolsRefused,
            404 if mentions(&["not persisted"]) => Self::ReasoningRefused,
            404 => Self::UnknownModel,
            status @ (408 | 409 | 429 | 500..) => Self::Unavailable(status),
            status => Self::Refused(status),
        }
    }

    /// Whether the same request may succeed a moment later.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Unreachable | Self::TimedOut | Self::Unavailable(_))
    }
}

impl From<reqwest::Error> for ModelError {
    fn from(error: reqwest::Error) -> Self {
        if error.is_timeout() && !error.is_connect() { Self::TimedOut } else { Self::Unreachable }
    }
}
