//! Reads a directory of Markdown files. A broken one is reported by name while the others load.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::ensure;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::base::config;

const MAX_FILE_BYTES: u64 = 100_000;
const MAX_NAME_CHARS: usize = 64;

/// What a directory held.
#[derive(Debug)]
pub struct Loaded<T> {
    pub loaded: Vec<T>,
    pub broken: Vec<Broken>,
}

impl<T> Default for Loaded<T> {
    fn default() -> Self {
        Self { loaded: Vec::new(), broken: Vec::new() }
    }
}

impl<T> Loaded<T> {
    /// `parse` is also given what has loaded so far, to refuse a name that is taken.
    pub fn read(
        directory: &Path,
        files: impl IntoIterator<Item = PathBuf>,
        parse: impl Fn(&Path, &str, &[T]) -> anyhow::Result<T>,
    ) -> Self {
        let mut read = Self::default();
        for path in files {
            match read_bounded(&path).and_then(|text| parse(&path, &text, &read.loaded)) {
                Ok(item) => read.loaded.push(item),
                Err(problem) => {
                    let file = path.strip_prefix(directory).unwrap_or(&path).display().to_string();
                    let broken = Broken { file, problem: format!("{problem:#}") };
                    tracing::warn!(%broken, "a file was not loaded");
                    read.broken.push(broken);
                }
            }
        }
        read
    }
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {problem}")]
pub struct Broken {
    /// Relative to the directory, so that it says nothing of the host.
    pub file: String,
    pub problem: String,
}

pub(super) fn read_bounded(path: &Path) -> anyhow::Result<String> {
    let file = fs::metadata(path)?;
    ensure!(file.is_file(), "it is not a file");
    ensure!(file.len() <= MAX_FILE_BYTES, "it is over {} kB", MAX_FILE_BYTES / 1000);
    Ok(config::read_text(path)?)
}

/// A directory's entries in order, without hidden ones such as `.git` and macOS's `._` files.
pub fn visible_entries(directory: &Path) -> std::io::Result<Vec<PathBuf>> {
    let entries = fs::read_dir(directory)?.flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = visible.map(|entry| entry.path()).collect();
    paths.sort();
    Ok(paths)
}

/// A name as skills and agents have them: lower-case words in any script, joined by hyphens.
pub fn slug(typed: &str) -> Option<String> {
    let folded: String = typed.to_lowercase().nfc().collect();
    let words = folded.split(|c: char| !c.is_alphanumeric() && !is_combining_mark(c));
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    (1..=MAX_NAME_CHARS).contains(&name.chars().count()).then_some(name)
}
