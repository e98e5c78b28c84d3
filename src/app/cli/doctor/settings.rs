//! Settings that are valid and yet probably not what the operator meant.

use std::path::Path;

use secrecy::ExposeSecret;

use super::finding::{Finding, Subject};
use crate::base::config::{AllowedSenders, Config, env_file};

const SETTINGS: Subject = Subject("settings");
const SHORTEST_GOOD_KEY: usize = 16;

pub fn check(config: &Config) -> Vec<Finding> {
    let mut findings = misspelt_names();
    for (name, key) in [("ADMIN_TOKEN", &config.admin_token), ("SECRET_KEY", &config.secret_key)] {
        if key.as_ref().is_some_and(|key| key.expose_secret().len() < SHORTEST_GOOD_KEY) {
            let fix = format!("Use at least {SHORTEST_GOOD_KEY} random characters.");
            findings.push(SETTINGS.warning(format!("{name} is short enough to guess"), fix));
        }
    }
    let has_channel = config.twilio.is_some() || config.telegram.is_some();
    match &config.allowed_senders {
        AllowedSenders::Everyone if has_channel => findings.push(SETTINGS.warning(
            "anyone may text, at your expense",
            "List people in ALLOWED_SENDERS, or check TOTAL_DAILY_BUDGET_USD.",
        )),
        AllowedSenders::Only(listed) if has_channel && listed.is_empty() => {
            findings.push(SETTINGS.warning(
                "only people invited through the admin API may text",
                "Put your number, or telegram:ID, in ALLOWED_SENDERS.",
            ));
        }
        _ => {}
    }
    if findings.is_empty() {
        findings.push(SETTINGS.passed("all are valid"));
    }
    findings
}

/// Other names are left alone, since `.env` may serve other programs too.
fn misspelt_names() -> Vec<Finding> {
    let known = Config::names();
    let written = env_file::read(Path::new(env_file::NAME)).unwrap_or_default();
    let unknown = written.iter().filter(|(name, _)| !known.contains(&name.as_str()));
    unknown
        .filter_map(|(name, _)| {
            let distance = |known: &&str| strsim::damerau_levenshtein(&name.to_uppercase(), known);
            let meant = known.iter().copied().min_by_key(distance).filter(|m| distance(m) <= 2)?;
            Some(SETTINGS.warning(format!("{name} is not a setting"), format!("Write {meant}.")))
        })
        .collect()
}
