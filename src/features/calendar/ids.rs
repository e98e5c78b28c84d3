//! The short ids by which a model names an occurrence of an event.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::connectors::calendar::{EventKey, Span};

pub fn id_at(key: &EventKey, span: &Span) -> String {
    format!("{}-{}", span.local_start().format("%Y%m%d"), digest(key))
}

pub fn digest(key: &EventKey) -> String {
    hex::encode(&Sha256::digest(json!(key).to_string())[..4])
}
