//! JSON schemas for tools and structured output: generated from types, small, and in the subset
//! that providers enforce.

use schemars::transform::Transform;
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::{Map, Value, json};

/// The keywords that both providers' strict modes accept.
const STRICT_KEYWORDS: [&str; 10] = [
    "type",
    "description",
    "properties",
    "required",
    "items",
    "enum",
    "const",
    "anyOf",
    "$ref",
    "$defs",
];

/// The schema of `T`, without anything that costs tokens and tells a model nothing. Comments on
/// fields become their descriptions; the comment on `T` itself is left out.
pub fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    RecursiveTransform(compact).transform(&mut schema);
    schema.remove("description");
    schema.to_value()
}

/// What an answer to `schema` looks like. Shown the schema itself, a weak model repeats it.
pub(super) fn outline(schema: &Value) -> String {
    if let Some(fields) = schema["properties"].as_object() {
        let fields = fields.iter().map(|(name, field)| format!("\"{name}\": {}", outline(field)));
        return format!("{{{}}}", fields.collect::<Vec<_>>().join(", "));
    }
    if let Some(choices) = schema["enum"].as_array() {
        return choices.iter().map(Value::to_string).collect::<Vec<_>>().join(" or ");
    }
    match schema["type"].as_str() {
        Some("array") => format!("[{}]", outline(&schema["items"])),
        Some("boolean") => "true or false".into(),
        Some("integer" | "number") => "0".into(),
        _ => json!(schema["description"].as_str().unwrap_or("...")).to_string(),
    }
}

fn compact(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    // An optional field is left out of `required`, so it need not be nullable as well.
    if let Some(Value::Object(only)) = without_null(schema, "anyOf", &json!({"type": "null"})) {
        schema.shift_remove("anyOf");
        for (keyword, value) in only {
            schema.entry(keyword).or_insert(value);
        }
    }
    if let Some(only) = without_null(schema, "type", &json!("null")) {
        schema.insert("type".to_owned(), only);
    }
    without_null(schema, "enum", &Value::Null);

    let numeric = is_type(schema, "integer") || is_type(schema, "number");
    schema.retain(|keyword, value| match keyword.as_str() {
        "title" | "default" => false,
        "format" => !numeric,
        "minimum" => *value != 0,
        _ => true,
    });
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    if is_type(schema, "object") {
        schema.entry("properties").or_insert_with(|| json!({}));
    }
}

/// Takes `null` out of the list under `keyword`, and returns what is left if that is one thing.
fn without_null(schema: &mut Map<String, Value>, keyword: &str, null: &Value) -> Option<Value> {
    let choices = schema.get_mut(keyword)?.as_array_mut()?;
    choices.retain(|choice| choice != null);
    match choices.as_slice() {
        [only] => Some(only.clone()),
        _ => None,
    }
}

fn is_type(schema: &Map<String, Value>, name: &str) -> bool {
    schema.get("type").is_some_and(|kind| kind == name)
}

/// How a strict mode wants a field that may be absent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Optional {
    Allowed,
    /// Every field is required, and null stands for absence.
    Nullable,
}

/// Rewrites a schema so that strict mode accepts it. Bounds are lost, so callers check their own.
pub(super) fn strict(schema: &Value, optional: Optional) -> Value {
    let Ok(mut schema) = Schema::try_from(schema.clone()) else { return schema.clone() };
    RecursiveTransform(|schema: &mut Schema| restrict(schema, optional)).transform(&mut schema);
    schema.to_value()
}

fn restrict(schema: &mut Schema, optional: Optional) {
    let Some(schema) = schema.as_object_mut() else { return };
    if let Some(choices) = schema.shift_remove("oneOf") {
        schema.insert("anyOf".to_owned(), choices);
    }
    schema.retain(|keyword, _| STRICT_KEYWORDS.contains(&keyword.as_str()));
    if is_type(schema, "object") {
        if optional == Optional::Nullable {
            require_every_field(schema);
        }
        schema.insert("additionalProperties".to_owned(), json!(false));
    }
}

fn require_every_field(schema: &mut Map<String, Value>) {
    let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    let Some(Value::Object(fields)) = schema.get_mut("properties") else { return };
    for (name, field) in fields.iter_mut() {
        if !required.iter().any(|required| required == name) {
            *field = json!({"anyOf": [field.take(), {"type": "null"}]});
        }
    }
    let all = fields.keys().cloned().collect();
    schema.insert("required".to_owned(), all);
}
