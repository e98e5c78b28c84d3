//! Aliases for parameter names that providers refuse. Anthropic fails a whole request over one
//! name such as `$top`, so the model sees an alias and the server gets its own name back.

use std::collections::HashMap;

use schemars::{
    Schema,
    transform::{RecursiveTransform, Transform},
};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

const MAX_NAME: usize = 64;

/// The server's name for each alias in one tool's schema.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Aliases(HashMap<String, String>);

impl Aliases {
    /// `schema` with an alias for each refused name, at any depth.
    pub fn apply(schema: Map<String, Value>) -> (Value, Self) {
        let (mut schema, mut aliases) = (Schema::from(schema), Self::default());
        RecursiveTransform(|part: &mut Schema| aliases.rename(part)).transform(&mut schema);
        RecursiveTransform(|part: &mut Schema| aliases.repoint(part)).transform(&mut schema);
        (schema.to_value(), aliases)
    }

    /// A model's arguments under the server's names.
    pub fn restore(&self, arguments: Map<String, Value>) -> Map<String, Value> {
        let mut restored = Map::new();
        for (name, value) in arguments {
            let value = self.restore_within(value);
            // Given both names, the alias wins in either order, so a call is sent as it was approved.
            match self.0.get(&name) {
                Some(own) => drop(restored.insert(own.clone(), value)),
                None => _ = restored.entry(name).or_insert(value),
            }
        }
        restored
    }

    fn restore_within(&self, value: Value) -> Value {
        match value {
            Value::Object(fields) => Value::Object(self.restore(fields)),
            Value::Array(items) => {
                items.into_iter().map(|item| self.restore_within(item)).collect()
            }
            other => other,
        }
    }

    fn rename(&mut self, schema: &mut Schema) {
        if let Some(Value::Object(fields)) = schema.get_mut("properties") {
            for (name, mut field) in std::mem::take(fields) {
                let alias = self.add(&name);
                // An alias keeps nothing of a name in another script, so the description says it.
                if alias.is_some() && field.is_object() {
                    let description = field["description"].as_str().unwrap_or_default();
                    field["description"] = format!("({name}) {description}").trim_end().into();
                }
                fields.insert(alias.unwrap_or(name), field);
            }
        }
        for name in schema.get_mut("required").and_then(Value::as_array_mut).into_iter().flatten() {
            if let Some(alias) = name.as_str().and_then(|name| self.add(name)) {
                *name = alias.into();
            }
        }
    }

    fn add(&mut self, name: &str) -> Option<String> {
        let alias = alias(name)?;
        self.0.insert(alias.clone(), name.to_owned());
        Some(alias)
    }

    /// Keeps a reference such as `#/properties/$top` pointing at the renamed field.
    fn repoint(&self, schema: &mut Schema) {
        let Some(Value::String(pointer)) = schema.get_mut("$ref") else { return };
        let mut steps: Vec<_> = pointer.split('/').map(str::to_owned).collect();
        for at in 1..steps.len() {
            let alias = alias(&steps[at].replace("~1", "/").replace("~0", "~"));
            if let Some(alias) = alias.filter(|alias| self.0.contains_key(alias))
                && steps[at - 1] == "properties"
            {
                steps[at] = alias;
            }
        }
        *pointer = steps.join("/");
    }
}

/// `None` for a name that will do. A digest keeps an alias distinct, and the same after a restart.
fn alias(name: &str) -> Option<String> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    if (1..=MAX_NAME).contains(&name.len()) && name.chars().all(is_allowed) {
        return None;
    }
    let digest = hex::encode(&Sha256::digest(name)[..4]);
    let mut readable = name.replace(|c| !is_allowed(c), "_");
    readable.truncate(MAX_NAME - digest.len() - 1);
    Some(format!("{}_{digest}", readable.trim_matches('_')))
}
