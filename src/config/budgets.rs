//! Caps on spending. Each has a default, so that no installation is uncapped by accident.

use std::path::PathBuf;

use super::{ConfigError, Source, values};

#[derive(Debug, Clone, PartialEq)]
pub struct BudgetSettings {
    pub run_usd: f64,
    /// For each person who has no limit of their own.
    pub daily_usd: f64,
    /// For everyone together.
    pub total_daily_usd: f64,
    pub prices_file: Option<PathBuf>,
}

impl BudgetSettings {
    pub(super) fn read(source: &mut Source) -> Result<Self, ConfigError> {
        Ok(Self {
            run_usd: source.get("RUN_BUDGET_USD", values::dollars)?.unwrap_or(1.0),
            daily_usd: source.get("DAILY_BUDGET_USD", values::dollars)?.unwrap_or(3.0),
            total_daily_usd: source.get("TOTAL_DAILY_BUDGET_USD", values::dollars)?.unwrap_or(20.0),
            prices_file: source.get("PRICES_FILE", values::file)?,
        })
    }
}
