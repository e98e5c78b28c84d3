//! The values of a mail's headers, as short lines with nothing invisible in them.

use mail_parser::Address;

use crate::base::{one_line, without_invisible};

/// How many addresses, attachment names or references are kept of each list.
pub const MAX_LISTED: usize = 50;
const MAX_LINE_CHARS: usize = 300;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Correspondent {
    pub name: String,
    pub address: String,
}

impl std::fmt::Display for Correspondent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (self.name.as_str(), self.address.as_str()) {
            ("", "") => f.write_str("unknown sender"),
            (only, "") | ("", only) => f.write_str(only),
            (name, address) => write!(f, "{name} <{address}>"),
        }
    }
}

pub fn contacts(address: Option<&Address<'_>>) -> Vec<Correspondent> {
    let all = address.into_iter().flat_map(Address::iter).take(MAX_LISTED);
    all.map(|one| Correspondent {
        name: line(one.name().unwrap_or_default()),
        address: line(one.address().unwrap_or_default()),
    })
    .collect()
}

pub fn line(text: &str) -> String {
    one_line(&without_invisible(text)).chars().take(MAX_LINE_CHARS).collect()
}
