//! Markdown that opens with YAML between two `---` lines.

use anyhow::{Context, ensure};
use serde::{Deserialize, Deserializer, de::DeserializeOwned};

use crate::base::one_line;

pub const MAX_DESCRIPTION_CHARS: usize = 1024;

/// The front matter, and the body after it.
pub fn parse<T: DeserializeOwned>(text: &str) -> anyhow::Result<(T, String)> {
    let is_fence = |line: &str| line.trim_end() == "---";
    let lines: Vec<_> = text.trim_start().lines().collect();
    ensure!(lines.first().is_some_and(|line| is_fence(line)), "it does not begin with a --- line");
    let end = (1..lines.len()).find(|&index| is_fence(lines[index]));
    let (head, body) = lines.split_at(end.context("its front matter has no closing --- line")?);
    let fields = serde_norway::from_str(&head.join("\n")).or_else(|error| {
        let mended: Vec<_> = head.iter().copied().map(quote_description).collect();
        serde_norway::from_str(&mended.join("\n")).map_err(|_| error)
    })?;
    let body = body[1..].join("\n").trim().to_owned();
    ensure!(!body.is_empty(), "it has no instructions after the front matter");
    Ok((fields, body))
}

/// "description: Use when: ..." is not YAML, but it is what people write.
fn quote_description(line: &str) -> String {
    match line.strip_prefix("description:").map(str::trim) {
        Some(words) if words.starts_with(char::is_alphanumeric) => {
            format!("description: {}", serde_json::Value::from(words))
        }
        _ => line.to_owned(),
    }
}

/// A description on one line, as rosters and lists show it.
pub fn description(written: &str) -> anyhow::Result<String> {
    let line = one_line(written);
    ensure!(!line.is_empty(), "its description is empty");
    let fits = line.chars().count() <= MAX_DESCRIPTION_CHARS;
    ensure!(fits, "its description is over {MAX_DESCRIPTION_CHARS} characters");
    Ok(line)
}

/// Written as a YAML list, or on one line with commas.
#[derive(Default)]
pub struct List(pub Vec<String>);

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        use serde_json::Value;
        let text = |item: &Value| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
        let items = match Value::deserialize(deserializer)? {
            Value::Null => Vec::new(),
            Value::Array(items) => items.iter().map(text).collect(),
            Value::Object(_) => return Err(serde::de::Error::custom("expected a list")),
            line => text(&line).split(',').map(str::to_owned).collect(),
        };
        let trimmed = items.iter().map(|item| item.trim().to_owned());
        Ok(Self(trimmed.filter(|item| !item.is_empty()).collect()))
    }
}
