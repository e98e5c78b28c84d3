//! The Agent Skills format. A skill is instructions and nothing else: its scripts are not read.

use std::{io, path::Path};

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::store::OwnSkill;
use crate::{
    base::config::Config,
    engine::{
        Services,
        library::{List, Loaded, front_matter, slug, visible_entries},
    },
};

const FILE_NAME: &str = "SKILL.md";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skill {
    pub name: String,
    pub description: String,
    pub version: Option<String>,
    pub tags: Vec<String>,
    /// Phrases that call for the skill.
    pub triggers: Vec<String>,
    pub instructions: String,
}

/// The format keeps the last three under `metadata`, but many files have them at the top.
#[derive(Deserialize)]
struct Fields {
    name: String,
    description: String,
    metadata: Option<Metadata>,
    version: Option<String>,
    tags: Option<List>,
    triggers: Option<List>,
}

#[derive(Default, Deserialize)]
struct Metadata {
    version: Option<String>,
    tags: Option<List>,
    triggers: Option<List>,
}

impl Skill {
    /// Those of `SKILLS_DIR`, if it is set.
    pub fn load(config: &Config) -> anyhow::Result<Loaded<Self>> {
        let files = config.skills_dir.as_deref().map(Self::read_all);
        Ok(files.transpose().context("SKILLS_DIR")?.unwrap_or_default())
    }

    /// The operator's, as they were read at start-up.
    pub fn shared(services: &Services) -> &Loaded<Self> {
        services.get()
    }

    /// Reads the `SKILL.md` in `directory` and in each directory directly under it.
    pub fn read_all(directory: &Path) -> io::Result<Loaded<Self>> {
        let files = visible_entries(directory)?
            .into_iter()
            .flat_map(|entry| visible_entries(&entry).unwrap_or_else(|_| vec![entry]))
            .filter(|path| path.file_name().is_some_and(|it| it.eq_ignore_ascii_case(FILE_NAME)));
        Ok(Loaded::read(directory, files, |_, text, earlier: &[Self]| {
            let skill = Self::parse(text)?;
            let is_new = earlier.iter().all(|other| other.name != skill.name);
            ensure!(is_new, "another skill is called {}", skill.name);
            Ok(skill)
        }))
    }

    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let (fields, instructions) = front_matter::parse::<Fields>(text)?;
        let metadata = fields.metadata.unwrap_or_default();
        Ok(Self {
            name: slug(&fields.name).context("its name needs 1 to 64 letters or digits")?,
            description: front_matter::description(&fields.description)?,
            version: metadata.version.or(fields.version),
            tags: metadata.tags.or(fields.tags).unwrap_or_default().0,
            triggers: metadata.triggers.or(fields.triggers).unwrap_or_default().0,
            instructions,
        })
    }

    /// The skill as a `SKILL.md`.
    pub fn to_markdown(&self) -> String {
        let metadata = [
            ("version", self.version.clone().unwrap_or_default()),
            ("tags", self.tags.join(", ")),
            ("triggers", self.triggers.join(", ")),
        ];
        let metadata: serde_json::Map<_, _> = metadata
            .into_iter()
            .filter(|(_, value)| !value.is_empty())
            .map(|(key, value)| (key.to_owned(), Value::from(value)))
            .collect();
        let mut fields = serde_json::json!({"name": self.name, "description": self.description});
        if !metadata.is_empty() {
            fields["metadata"] = metadata.into();
        }
        let yaml = serde_norway::to_string(&fields).expect("maps of strings are valid YAML");
        format!("---\n{yaml}---\n\n{}\n", self.instructions)
    }
}

impl From<&OwnSkill> for Skill {
    fn from(own: &OwnSkill) -> Self {
        Self {
            name: own.name.clone(),
            description: own.description.clone(),
            version: Some(own.version.to_string()),
            tags: vec!["personal".into()],
            triggers: own.triggers.clone(),
            instructions: own.instructions.clone(),
        }
    }
}
