//! The price table: the built-in one, overlaid with the operator's. Every model has a price.

use std::collections::HashMap;

use super::{
    text::read_text,
    values::{self, Parsed},
};
use crate::base::money::{Money, TextPrices};

const BUILT_IN: &str = include_str!("prices.txt");
/// Shares of the input price, for a line that leaves them out.
const CACHE_READ: f64 = 0.1;
const CACHE_WRITE: f64 = 1.25;

/// Dollars for a million tokens, which is also millionths of a dollar for one.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    pub cache_read: f64,
    pub cache_write: f64,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Prices {
    pub texts: TextPrices,
    pub voice_minute: Money,
    /// One search by a model's provider, without its tokens.
    pub search: Money,
    pub brave_search: Money,
    /// By the start of a model's name, in lower case. A later table wins.
    tables: Vec<HashMap<String, Price>>,
    /// For a model that no table lists.
    pub unlisted: Price,
}

impl Prices {
    pub(super) fn built_in() -> Self {
        Self::default().overlaid(BUILT_IN).expect("the built-in prices are valid")
    }

    pub(super) fn with_file(path: &str) -> Parsed<Self> {
        let path = values::file(path)?;
        let unreadable = |error| format!("cannot read {}: {error}", path.display());
        Self::built_in().overlaid(&read_text(&path).map_err(unreadable)?)
    }

    /// A router's `vendor/model` is also looked up as `model`.
    pub fn listed(&self, model: &str) -> Option<Price> {
        let model = model.to_lowercase();
        let bare = model.rsplit('/').next().unwrap_or(&model);
        self.tables.iter().rev().find_map(|table| {
            let fitting = table
                .iter()
                .filter(|(name, _)| model.starts_with(*name) || bare.starts_with(*name));
            fitting.max_by_key(|(name, _)| name.len()).map(|(_, price)| *price)
        })
    }

    fn overlaid(mut self, text: &str) -> Parsed<Self> {
        let mut table = HashMap::new();
        for (number, line) in (1..).zip(text.to_lowercase().lines()) {
            let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
            let Some(name) = words.next() else { continue };
            let wrong = |problem: &str| format!("line {number}: {problem}");
            let amounts: Parsed<Vec<_>> = words.map(values::dollars).collect();
            let amounts = amounts.map_err(|problem| wrong(&problem))?;
            let price = || {
                let expected = "write a name, then prices for input, output and optionally cache \
                                reads and writes";
                Price::from_columns(&amounts).ok_or_else(|| wrong(expected))
            };
            match (name, &amounts[..]) {
                ("sms", &[each]) => self.texts.sms_segment = Money::from_dollars(each),
                ("whatsapp", &[each]) => self.texts.whatsapp_message = Money::from_dollars(each),
                ("voice", &[each]) => self.voice_minute = Money::from_dollars(each),
                ("search", &[each]) => self.search = Money::from_dollars(each),
                ("brave", &[each]) => self.brave_search = Money::from_dollars(each),
                ("sms" | "whatsapp" | "voice" | "search" | "brave", _) => {
                    return Err(wrong("write one price"));
                }
                ("*", _) => self.unlisted = price()?,
                _ => drop(table.insert(name.to_owned(), price()?)),
            }
        }
        self.tables.push(table);
        Ok(self)
    }
}

impl Price {
    fn from_columns(amounts: &[f64]) -> Option<Self> {
        let &[input, output, ref cache @ ..] = amounts else { return None };
        (cache.len() <= 2).then(|| Self {
            input,
            output,
            cache_read: cache.first().copied().unwrap_or(input * CACHE_READ),
            cache_write: cache.get(1).copied().unwrap_or(input * CACHE_WRITE),
        })
    }
}
