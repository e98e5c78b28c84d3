//! Who may text. Nobody may until the operator says so.

use std::collections::HashSet;

use super::values::Parsed;
use crate::domain::{Address, BadAddress};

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

    pub(super) fn parse(list: &str, own_number: Option<&str>) -> Parsed<Self> {
        if list == "*" {
            return Ok(Self::Everyone);
        }
        let in_north_america = own_number.is_some_and(|number| number.starts_with("+1"));
        list.split([',', ';', '\n'])
            .map(|entry| entry.trim().trim_matches(['"', '\'']))
            .filter(|entry| !entry.is_empty())
            .map(|entry| {
                let national = || in_north_america.then(|| north_american(entry)).flatten();
                let address = entry.parse().ok().or_else(national);
                address.ok_or_else(|| format!("{entry:?} is {BadAddress}"))
            })
            .collect::<Parsed<_>>()
            .map(Self::Only)
    }
}

/// `(555) 123-0000` or `1-555-123-0000`. Elsewhere, national forms are too varied to guess at.
fn north_american(typed: &str) -> Option<Address> {
    let prefix = match typed.bytes().filter(u8::is_ascii_digit).count() {
        10 => "+1",
        11 if typed.starts_with('1') => "+",
        _ => return None,
    };
    format!("{prefix}{typed}").parse().ok()
}
