//! The `.env` file. Values are literal, with no `$NAME` expansion, so a password stays as typed.
//!
//! dotenvy is not used because it expands `$` and refuses `PHONE=+1 555 123 0000`.

use std::{
    io::{self, Write},
    path::{self, Path},
};

use anyhow::{Context, ensure};
use tempfile::NamedTempFile;

use super::{source::ConfigError, text::read_text};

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

/// Sets `changes` and keeps every other line. The file is replaced whole or not at all, and only
/// its owner can read the result.
pub fn update(path: &Path, changes: &[(&str, String)]) -> anyhow::Result<()> {
    let mut lines: Vec<_> = contents(path)?.lines().map(String::from).collect();
    for (name, value) in changes {
        ensure!(!value.contains(['\n', '\r']), "{name} must fit on one line");
        let line = format!("{name}={}", quoted(value));
        let sets_it =
            |line: &&mut String| matches!(assignment(line), Ok(Some((set, _))) if set == *name);
        match lines.iter_mut().rfind(sets_it) {
            // Keep `export`, for a shell that sources the file.
            Some(old) if old.split_whitespace().next() == Some("export") => {
                *old = format!("export {line}");
            }
            Some(old) => *old = line,
            None => lines.push(line),
        }
    }
    replace(path, &lines.join("\n")).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    // Resolved, so that a symbolic link stays one.
    let path = path.canonicalize().or_else(|_| path::absolute(path))?;
    let mut draft = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    writeln!(draft, "{text}")?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

/// Prefers the forms that a shell and Docker Compose read the same way.
fn quoted(value: &str) -> String {
    if value.chars().all(|c| c.is_ascii_alphanumeric() || "+-_.,:/@*=".contains(c)) {
        value.into()
    } else if value.contains('\'') {
        format!("\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\""))
    } else {
        format!("'{value}'")
    }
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
