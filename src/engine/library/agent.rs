//! An agent as a file: settings in the front matter, and its prompt as the body.

use std::{io, path::Path};

use anyhow::{Context, ensure};
use serde::Deserialize;

use super::{
    files::{Loaded, read_bounded, slug, visible_entries},
    front_matter::{self, List},
};
use crate::engine::tool::{Permit, Permits};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AgentFile {
    pub name: String,
    pub aliases: Vec<String>,
    pub description: String,
    pub mode: Mode,
    /// What a primary agent may do beyond reading.
    pub permits: Permits,
    /// The specialists that a primary agent may use. `None` is all of them.
    pub specialists: Option<Vec<String>>,
    /// A specialist's tools.
    pub tools: Vec<String>,
    pub prompt: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Primary,
    #[serde(alias = "subagent")]
    Specialist,
}

/// An unknown field is refused, because a misspelt `read_only` would leave an agent free to write.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields {
    name: Option<String>,
    #[serde(default, alias = "alias")]
    aliases: List,
    description: String,
    #[serde(default)]
    mode: Mode,
    #[serde(default, alias = "read-only", alias = "readOnly", alias = "readonly")]
    read_only: bool,
    effects: Option<List>,
    specialists: Option<List>,
    #[serde(default)]
    tools: List,
}

impl AgentFile {
    /// Reads each `.md` file in `directory`. `check` may refuse one, given those before it.
    pub fn read_all(
        directory: &Path,
        check: impl Fn(&Self, &[Self]) -> anyhow::Result<()>,
    ) -> io::Result<Loaded<Self>> {
        let is = |part: Option<&std::ffi::OsStr>, name| {
            part.is_some_and(|part| part.eq_ignore_ascii_case(name))
        };
        let mut files = visible_entries(directory)?;
        files.retain(|path| is(path.extension(), "md") && !is(path.file_stem(), "readme"));
        // Specialists first, since a primary agent may name any of them.
        files.sort_by_cached_key(|path| {
            let agent = read_bounded(path).and_then(|text| Self::parse_at(path, &text));
            !agent.is_ok_and(|agent| agent.mode == Mode::Specialist)
        });
        Ok(Loaded::read(directory, files, |path, text, earlier| {
            let agent = Self::parse_at(path, text)?;
            check(&agent, earlier)?;
            Ok(agent)
        }))
    }

    fn parse_at(path: &Path, text: &str) -> anyhow::Result<Self> {
        Self::parse(&path.file_stem().unwrap_or_default().to_string_lossy(), text)
    }

    pub fn parse(default_name: &str, text: &str) -> anyhow::Result<Self> {
        let (fields, prompt) = front_matter::parse::<Fields>(text)?;
        let name = |typed: &str| slug(typed).context("a name needs 1 to 64 letters or digits");
        let is_restricted =
            fields.read_only || fields.effects.is_some() || fields.specialists.is_some();
        match fields.mode {
            Mode::Primary => ensure!(fields.tools.0.is_empty(), "only a specialist takes tools"),
            Mode::Specialist => ensure!(
                !is_restricted,
                "only a primary agent takes read_only, effects or specialists"
            ),
        }
        Ok(Self {
            permits: fields.permits()?,
            name: name(fields.name.as_deref().unwrap_or(default_name))?,
            aliases: fields.aliases.0.iter().map(|alias| name(alias)).collect::<Result<_, _>>()?,
            description: front_matter::description(&fields.description)?,
            mode: fields.mode,
            specialists: fields.specialists.map(|list| list.0),
            tools: fields.tools.0,
            prompt,
        })
    }

    /// Its name and its aliases.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }
}

impl Fields {
    fn permits(&self) -> anyhow::Result<Permits> {
        let permit = |name: &String| Permit::deserialize(serde_json::Value::from(name.as_str()));
        let listed = match &self.effects {
            Some(list) => list.0.iter().map(permit).collect::<Result<_, _>>().context("effects")?,
            None => Permits::all(),
        };
        Ok(if self.read_only { Permits::NONE } else { listed })
    }
}
