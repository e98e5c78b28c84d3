//! What stored JSON says, as text to search. Left as it is stored, the escape of a tab or a line
//! break would run into the next word and hide it.

use serde_json::Value;

use crate::base::without_nul;

/// Every key, string and number, each on a line of its own.
pub fn json_text(json: &str) -> String {
    let mut lines = Vec::new();
    match serde_json::from_str(json) {
        Ok(value) => gather(value, &mut lines),
        Err(_) => lines.push(json.to_owned()),
    }
    // A tool's arguments and its result are often JSON inside a string.
    let escaped = lines.iter().filter(|line| line.contains('\\'));
    let inner: Vec<Value> = escaped.filter_map(|line| serde_json::from_str(line).ok()).collect();
    for value in inner {
        gather(value, &mut lines);
    }
    without_nul(&lines.join("\n"))
}

fn gather(value: Value, lines: &mut Vec<String>) {
    match value {
        Value::Null | Value::Bool(_) => {}
        Value::Number(number) => lines.push(number.to_string()),
        Value::String(text) => lines.push(text),
        Value::Array(items) => {
            for item in items {
                gather(item, lines);
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                lines.push(key);
                gather(field, lines);
            }
        }
    }
}
