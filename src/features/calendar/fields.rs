//! The limits on an event's fields, as a model gives them.

use crate::{
    connectors::mail::EmailAddress,
    engine::tool::{self, ActionError, ActionResult, bounded},
};

pub(super) const LONGEST_TITLE: usize = 200;
pub(super) const LONGEST_LOCATION: usize = 300;
/// Short enough to be shown whole in a request for approval.
pub(super) const LONGEST_NOTES: usize = 1000;
const MOST_GUESTS: usize = 20;

/// An optional text within its limit.
pub(super) fn field(
    what: &str,
    text: &Option<String>,
    limit: usize,
) -> ActionResult<Option<String>> {
    tool::given(text).map(|text| bounded(what, text, limit)).transpose()
}

/// Bare, lower-case addresses, each once.
pub(super) fn addresses(given: &Option<Vec<String>>) -> ActionResult<Vec<String>> {
    let mut addresses = Vec::new();
    for text in given.iter().flatten() {
        let address = text.parse::<EmailAddress>().map_err(|bad| {
            ActionError::refused(format!("{bad}. Ask the person for the guest's address."))
        })?;
        addresses.push(address.as_str().to_lowercase());
    }
    addresses.sort();
    addresses.dedup();
    if addresses.len() > MOST_GUESTS {
        return Err(ActionError::refused(format!("Give at most {MOST_GUESTS} guests.")));
    }
    Ok(addresses)
}
