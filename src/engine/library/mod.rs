//! Skills and agents that are Markdown files. They are only ever read as text, and a broken
//! one is reported by name while the others load.

mod agent;
pub mod front_matter;
mod primaries;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, ensure};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::{
    base::{
        Tag,
        config::{self, Config},
    },
    features::skills::Skill,
};

pub use agent::{AgentFile, Mode};
pub use front_matter::List;
pub use primaries::GENERAL;

const MAX_FILE_BYTES: u64 = 100_000;
const MAX_NAME_CHARS: usize = 64;

/// All that was read at start-up.
pub struct Library {
    pub skills: Loaded<Skill>,
    /// The operator's own agents, primary or not.
    pub agents: Loaded<AgentFile>,
    primaries: Vec<Arc<AgentFile>>,
}

impl Library {
    /// `check` may refuse an agent's file, given all the files that have loaded before it.
    pub fn load(
        config: &Config,
        check: impl Fn(&AgentFile, &[AgentFile]) -> anyhow::Result<()>,
    ) -> anyhow::Result<Self> {
        let built_in = primaries::built_in()?;
        let check = |agent: &AgentFile, earlier: &[AgentFile]| {
            for name in agent.names() {
                let mut taken = built_in.iter().chain(earlier).flat_map(AgentFile::names);
                let is_free = !Tag::is_of_thread(name) && taken.all(|other| other != name);
                ensure!(is_free, "the name {name} is taken");
            }
            check(agent, earlier)
        };
        let agents = config.agents_dir.as_deref().map(|path| AgentFile::read_all(path, check));
        let agents = agents.transpose().context("AGENTS_DIR")?.unwrap_or_default();
        let skills = config.skills_dir.as_deref().map(Skill::read_all);
        let skills = skills.transpose().context("SKILLS_DIR")?.unwrap_or_default();

        let added = agents.loaded.iter().filter(|agent| agent.mode == Mode::Primary).cloned();
        let primaries = built_in.into_iter().chain(added).map(Arc::new).collect();
        Ok(Self { skills, agents, primaries })
    }

    /// The agents that a person can select, `general` first.
    pub fn primaries(&self) -> impl Iterator<Item = &Arc<AgentFile>> + Clone {
        self.primaries.iter()
    }

    /// By its name or an alias, as a person might type it.
    pub fn primary(&self, typed: &str) -> Option<&Arc<AgentFile>> {
        let name = slug(typed)?;
        self.primaries().find(|agent| agent.names().any(|known| known == name))
    }

    /// The agent that a thread or a run has stored, whose file may since have been removed.
    pub fn selected(&self, name: &str) -> Arc<AgentFile> {
        self.primary(name).cloned().unwrap_or_else(|| Arc::new(primaries::stand_in(name)))
    }
}

/// What a directory held.
#[derive(Debug)]
pub struct Loaded<T> {
    pub loaded: Vec<T>,
    pub broken: Vec<Broken>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {problem}")]
pub struct Broken {
    /// Relative to the directory, so that it says nothing of the host.
    pub file: String,
    pub problem: String,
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
        let mut shelf = Self::default();
        for path in files {
            match read_bounded(&path).and_then(|text| parse(&path, &text, &shelf.loaded)) {
                Ok(item) => shelf.loaded.push(item),
                Err(problem) => {
                    let file = path.strip_prefix(directory).unwrap_or(&path).display().to_string();
                    let broken = Broken { file, problem: format!("{problem:#}") };
                    tracing::warn!(%broken, "a file was not loaded");
                    shelf.broken.push(broken);
                }
            }
        }
        shelf
    }
}

fn read_bounded(path: &Path) -> anyhow::Result<String> {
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
