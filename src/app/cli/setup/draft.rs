//! Changes to the settings that have not been written yet.

use std::{collections::HashMap, path::Path};

use anyhow::Result;

use crate::{
    app::cli::doctor::{self, channels, model, sign_in, web},
    base::config::{self, Config, ConfigError, env_file},
};

pub struct Draft {
    /// What is in force now.
    current: HashMap<String, String>,
    changes: Vec<(&'static str, String)>,
}

impl Draft {
    pub fn open() -> Result<Self> {
        Ok(Self { current: config::pairs()?.collect(), changes: Vec::new() })
    }

    /// Empty if it is unset.
    pub fn current(&self, name: &str) -> &str {
        self.current.get(name).map_or("", |value| value.trim())
    }

    pub fn set(&mut self, name: &'static str, value: String) {
        self.changes.push((name, value.trim().into()));
    }

    /// The settings that have been given a value.
    pub fn names(&self) -> Vec<&'static str> {
        self.changes.iter().map(|(name, _)| *name).collect()
    }

    pub fn config(&self) -> Result<Config, ConfigError> {
        let current = self.current.iter().map(|(name, value)| (name.as_str(), value));
        Config::from_pairs(current.chain(self.changes.iter().map(|(name, value)| (*name, value))))
    }

    /// Tries the services that the changes concern, and prints the findings.
    pub async fn passes_checks(&self, config: &Config) -> Result<bool> {
        let concerns = |words: &[&str]| {
            self.changes.iter().any(|(name, _)| words.iter().any(|word| name.contains(word)))
        };
        let http = doctor::client()?;
        let mut failed = 0;
        if concerns(&["MODEL", "ANTHROPIC", "OPENAI"]) {
            failed += doctor::report(&model::check(config, &http).await);
        }
        if concerns(&["SEARXNG", "BRAVE", "WEATHER", "OPEN_METEO", "WEB_ACCESS"]) {
            failed += doctor::report(&web::check(config, &http).await);
        }
        if concerns(&["TWILIO"]) {
            failed += doctor::report(&channels::twilio(config, &http).await);
        }
        if concerns(&["TELEGRAM"]) {
            failed += doctor::report(&channels::telegram(config, &http).await);
        }
        if concerns(&["GOOGLE", "MICROSOFT"]) {
            failed += doctor::report(&sign_in::check(config).await);
        }
        Ok(failed == 0)
    }

    pub fn save(self) -> Result<()> {
        if self.changes.is_empty() {
            return Ok(());
        }
        env_file::update(Path::new(env_file::NAME), &self.changes)?;
        let names = self.names();
        println!("Wrote {} to {}.", names.join(", "), env_file::NAME);
        for (name, value) in &self.changes {
            if std::env::var(name).is_ok_and(|exported| exported.trim() != value) {
                eprintln!("{name} is also in your environment, which wins; unset it there.");
            }
        }
        Ok(())
    }
}
