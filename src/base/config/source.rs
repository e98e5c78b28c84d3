//! Raw settings by name. An error names the setting and never repeats a value that may be secret.

use std::{collections::HashMap, io, path::PathBuf};

use super::values::Parsed;

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("{name} is wrong: {problem}")]
    Wrong { name: &'static str, problem: String },
    #[error("{name} is not set, and {needed_by} needs it; set both, or neither")]
    Missing { name: &'static str, needed_by: &'static str },
    #[error("{}, line {line}: {problem}", path.display())]
    Syntax { path: PathBuf, line: usize, problem: String },
    #[error("cannot read {}", path.display())]
    Unreadable { path: PathBuf, source: io::Error },
}

#[derive(Default)]
pub(super) struct Source {
    values: HashMap<String, String>,
    asked: Vec<&'static str>,
}

impl Source {
    /// Parses a setting. An empty one counts as unset.
    pub fn get<T>(
        &mut self,
        name: &'static str,
        parse: impl FnOnce(&str) -> Parsed<T>,
    ) -> Result<Option<T>, ConfigError> {
        self.asked.push(name);
        let Some(value) = self.value(name) else { return Ok(None) };
        let parsed = if value.contains(['\0', char::REPLACEMENT_CHARACTER]) {
            Err("it has bytes that are not text".into())
        } else {
            parse(value)
        };
        parsed.map(Some).map_err(|problem| ConfigError::Wrong { name, problem })
    }

    /// Refuses any of `dependants` that is set without `name`.
    pub fn require(
        &self,
        name: &'static str,
        dependants: &[&'static str],
    ) -> Result<(), ConfigError> {
        match dependants.iter().find(|dependant| self.value(dependant).is_some()) {
            Some(needed_by) if self.value(name).is_none() => {
                Err(ConfigError::Missing { name, needed_by })
            }
            _ => Ok(()),
        }
    }

    pub fn into_names(self) -> Vec<&'static str> {
        self.asked
    }

    fn value(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }
}

impl FromIterator<(String, String)> for Source {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        Self { values: pairs.into_iter().collect(), asked: Vec::new() }
    }
}
