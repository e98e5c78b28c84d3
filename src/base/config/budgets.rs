//! Caps on spending. Each has a default, so that no installation is uncapped by accident.

use super::{
    prices::Prices,
    source::{ConfigError, Source},
    values,
};
use crate::base::money::Money;

pub const DEFAULT_DAILY_BUDGET: Money = Money(3_000_000);

#[derive(Debug, Clone, PartialEq)]
pub struct BudgetSettings {
    pub run: Money,
    /// For each person who has no limit of their own.
    pub daily: Money,
    /// For everyone together.
    pub total_daily: Money,
    pub prices: Prices,
}

impl BudgetSettings {
    pub(super) fn read(source: &mut Source) -> Result<Self, ConfigError> {
        let run = source.get("RUN_BUDGET_USD", values::dollars)?.unwrap_or(1.0);
        let daily = source.get("DAILY_BUDGET_USD", values::dollars)?;
        let daily = daily.unwrap_or(DEFAULT_DAILY_BUDGET.dollars());
        // The default grows with the per-person cap, so that raising that one has an effect.
        let total = source.get("TOTAL_DAILY_BUDGET_USD", values::dollars)?;
        Ok(Self {
            run: Money::from_dollars(run),
            daily: Money::from_dollars(daily),
            total_daily: Money::from_dollars(total.unwrap_or((daily * 5.0).max(20.0))),
            prices: source.get("PRICES_FILE", Prices::with_file)?.unwrap_or_else(Prices::built_in),
        })
    }
}
