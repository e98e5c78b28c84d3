//! Who may text. Nobody may until the operator says so.

use std::collections::HashSet;

use super::values::Parsed;
use crate::base::address::Address;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum AllowedSenders {
    Everyone,
    Only(HashSet<Address>),
}

impl Default for AllowedSenders {
    fn default() -> Self {
        Self::Only(HashSet::new())
    }
}

impl AllowedSenders {
    /// A number is allowed on both SMS and WhatsApp, whichever was listed.
    pub fn allows(&self, sender: &Address) -> bool {
        match self {
            Self::Everyone => true,
            Self::Only(listed) => {
                listed.contains(sender) || sender.twin().is_some_and(|twin| listed.contains(&twin))
            }
        }
    }

    /// The entries of a list, as they were typed.
    pub fn entries(list: &str) -> impl Iterator<Item = &str> {
        list.split([',', ';', '\n'])
            .map(|entry| entry.trim().trim_matches(['"', '\'']))
            .filter(|entry| !entry.is_empty())
    }

    pub(super) fn parse(list: &str, own_number: Option<&str>) -> Parsed<Self> {
        if list == "*" {
            return Ok(Self::Everyone);
        }
        Self::entries(list)
            .map(|entry| {
                Address::typed(entry, own_number).map_err(|error| format!("{entry:?} is {error}"))
            })
            .collect::<Parsed<_>>()
            .map(Self::Only)
    }
}
