//! Language models behind one provider-neutral conversation.
//!
//! A call ends in bounded time with a [`Reply`] whose text holds no reasoning and whose tool calls
//! are whole, or with a [`ModelFailure`] that is safe to log.

mod anthropic;
mod attempts;
mod chat_completions;
mod conversation;
mod embedding;
mod endpoint;
mod error;
mod failure;
mod hosted_search;
mod lifecycle;
mod model;
mod models;
mod openai;
mod responses;
mod schema;
mod transcriber;
mod vendor;
mod visible;
mod wire;

pub(crate) use attempts::{Attempt, Attempts};
pub(crate) use conversation::ToolCall;
pub use conversation::{Media, Message, Reply, Request, Stop, Tier, ToolResult, ToolSpec, Usage};
pub use embedding::{Embedder, EmbeddingError};
pub use error::ModelError;
pub use failure::ModelFailure;
pub use hosted_search::{HostedSearch, SearchHit, SearchQuery, SearchResults};
pub use lifecycle::Lifecycle;
pub use models::Models;
pub use schema::schema_of;
pub use transcriber::Transcriber;
