//! Lets a feature learn something from each text, in the call that classifies it.

use futures::future::BoxFuture;
use serde_json::{Value, json};

use crate::engine::run::Work;

/// A field that a feature adds to the classifier's answer.
pub struct Observation {
    pub field: &'static str,
    pub schema: fn() -> Value,
    /// Whole lines for the classifier's prompt, if the schema does not say enough.
    pub guidance: &'static str,
    /// Is given the request, and what the model put in the field, which may be any JSON.
    pub take: for<'a> fn(&'a Work, &'a str, &'a Value) -> BoxFuture<'a, anyhow::Result<()>>,
}

/// The schema of an object that has exactly these fields.
pub fn object_schema(fields: Value) -> Value {
    let required: Value =
        fields.as_object().into_iter().flat_map(|all| all.keys().cloned()).collect();
    let mut schema = json!({"type": "object", "properties": {}, "additionalProperties": false});
    // Assigned, since `json!` would copy them.
    (schema["properties"], schema["required"]) = (fields, required);
    schema
}
