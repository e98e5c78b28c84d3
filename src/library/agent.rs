//! An operator's agent: settings in the front matter, and its prompt as the body.

use std::{io, path::Path};

use anyhow::Context;
use serde::Deserialize;

use super::{
    Shelf,
    front_matter::{self, List},
    slug, visible_entries,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AgentFile {
    pub name: String,
    pub aliases: Vec<String>,
    pub description: String,
    pub mode: Mode,
    pub read_only: bool,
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
    specialists: Option<List>,
    #[serde(default)]
    tools: List,
}

impl AgentFile {
    /// Reads each `.md` file in `directory`. `check` may refuse one, given those before it.
    pub fn read_all(
        directory: &Path,
        check: impl Fn(&Self, &[Self]) -> anyhow::Result<()>,
    ) -> io::Result<Shelf<Self>> {
        let is = |part: Option<&std::ffi::OsStr>, name| {
            part.is_some_and(|part| part.eq_ignore_ascii_case(name))
        };
        let files = visible_entries(directory)?
            .into_iter()
            .filter(|path| is(path.extension(), "md") && !is(path.file_stem(), "readme"));
        Ok(Shelf::read(directory, files, |path, text, earlier| {
            let agent = Self::parse(&path.file_stem().unwrap_or_default().to_string_lossy(), text)?;
            check(&agent, earlier)?;
            Ok(agent)
        }))
    }

    pub fn parse(default_name: &str, text: &str) -> anyhow::Result<Self> {
        let (fields, prompt) = front_matter::parse::<Fields>(text)?;
        let name = |typed: &str| slug(typed).context("a name needs 1 to 64 letters or digits");
        Ok(Self {
            name: name(fields.name.as_deref().unwrap_or(default_name))?,
            aliases: fields.aliases.0.iter().map(|alias| name(alias)).collect::<Result<_, _>>()?,
            description: front_matter::description(&fields.description)?,
            mode: fields.mode,
            read_only: fields.read_only,
            specialists: fields.specialists.map(|list| list.0),
            tools: fields.tools.0,
            prompt,
        })
    }
}
