//! Money, in whole millionths of a dollar, so that sums are exact.

use std::fmt;

use serde::{Deserialize, Serialize};

const PER_DOLLAR: f64 = 1e6;
const CENT: i64 = 10_000;

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, sqlx::Type,
)]
#[sqlx(transparent)]
pub struct Money(pub i64);

impl Money {
    pub fn from_dollars(dollars: f64) -> Self {
        Self((dollars * PER_DOLLAR).round() as i64)
    }

    pub fn dollars(self) -> f64 {
        self.0 as f64 / PER_DOLLAR
    }
}

impl From<i64> for Money {
    fn from(millionths: i64) -> Self {
        Self(millionths)
    }
}

impl std::iter::Sum for Money {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        Self(amounts.map(|amount| amount.0).sum())
    }
}

/// In dollars and cents, or finer where that would show something as nothing.
impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            1..CENT => write!(f, "${:.4}", self.dollars().max(0.0001)),
            _ => write!(f, "${:.2}", self.dollars()),
        }
    }
}

/// A limit on spending.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Cap {
    Run,
    /// On one person's day.
    Person,
    /// On everyone's day together.
    Total,
}
