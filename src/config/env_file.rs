//! The `.env` file. Values are literal, with no `$NAME` expansion, so a password stays as typed.
//!
//! dotenvy is not used because it expands `$` and refuses `PHONE=+1 555 123 0000`.

use std::{io, path::Path};

use super::{ConfigError, read_text};

pub const NAME: &str = ".env";

/// The file's settings in order. A missing file has none.
pub fn read(path: &Path) -> Result<Vec<(String, String)>, ConfigError> {
    let text = contents(path)?;
    let syntax = |line, problem| ConfigError::Syntax { path: path.into(), line, problem };
    (1..)
        .zip(text.lines())
        .filter_map(|(number, line)| {
            assignment(line).map_err(|problem| syntax(number, problem)).transpose()
        })
        .collect()
}

fn contents(path: &Path) -> Result<String, ConfigError> {
    match read_text(path) {
        Ok(text) => Ok(text),
        // A directory of this name is usually a Python environment.
        Err(error) if error.kind() == io::ErrorKind::NotFound || path.is_dir() => Ok(String::new()),
        Err(source) => Err(ConfigError::Unreadable { path: path.into(), source }),
    }
}

/// `None` for a blank line or a comment.
fn assignment(line: &str) -> Result<Option<(String, String)>, String> {
    // Joining two files leaves the second one's byte-order mark at the start of a line.
    let line = line.trim_start_matches('\u{feff}').trim();
    if line.is_empty() || line.starts_with('#') {
        return Ok(None);
    }
    let (left, right) = line.split_once('=').ok_or("write NAME=value")?;
    let name = match left.split_whitespace().collect::<Vec<_>>()[..] {
        ["export", name] | [name] => name,
        _ => return Err("write NAME=value".into()),
    };
    let value = value(right).ok_or_else(|| format!("the quote in {name} is not closed"))?;
    Ok(Some((name.into(), value)))
}

/// Curly quotes count too, since word processors and chat apps substitute them.
fn value(text: &str) -> Option<String> {
    let mut chars = text.trim_start().chars();
    let closing = match chars.next() {
        Some(quote @ ('"' | '\'')) => quote,
        Some('“') => '”',
        Some('‘') => '’',
        _ => return Some(without_comment(text).into()),
    };
    let mut value = String::new();
    loop {
        match chars.next()? {
            c if c == closing => break,
            '\\' if closing == '"' && chars.as_str().starts_with(['"', '\\']) => {
                value.extend(chars.next());
            }
            c => value.push(c),
        }
    }
    let rest = chars.as_str();
    let whole = rest.trim_start().starts_with('#') || rest.trim().is_empty();
    // More after the closing quote means that the quotes were around one item of a list.
    Some(if whole { value } else { without_comment(text).into() })
}

/// A `#` starts a comment only after a space, since it may be part of a password.
fn without_comment(text: &str) -> &str {
    [" #", "\t#"]
        .iter()
        .fold(text, |text, mark| text.split_once(mark).map_or(text, |(value, _)| value))
        .trim()
}
