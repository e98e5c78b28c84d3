//! The calendar agent's tools. Code resolves every time and words every receipt, and a model sees
//! what outsiders wrote in an event only by asking for it, which marks its step.

mod change;
mod create;
mod links;
mod list;
mod page;
mod plan;
mod reading;
mod timing;
mod undo;
mod wording;

use std::sync::Arc;

use crate::{
    connectors::mail::EmailAddress,
    engine::tool::{self, ActionError, ActionResult, AnyTool, bounded},
};

pub use page::{show, window};
pub use reading::read;
pub use undo::{EventChange, take_back, undoing_reaches_others};
pub use wording::Wording;

const LONGEST_TITLE: usize = 200;
const LONGEST_LOCATION: usize = 300;
/// Short enough to be shown whole in a request for approval.
const LONGEST_NOTES: usize = 1000;
const MOST_GUESTS: usize = 20;

pub fn tools() -> Vec<Arc<dyn AnyTool>> {
    vec![
        Arc::new(create::Create),
        Arc::new(list::List),
        Arc::new(change::Update),
        Arc::new(change::Delete),
    ]
}

/// An optional text within its limit.
fn field(what: &str, text: &Option<String>, limit: usize) -> ActionResult<Option<String>> {
    tool::given(text).map(|text| bounded(what, text, limit)).transpose()
}

/// Bare, lower-case addresses, each once.
fn addresses(given: &Option<Vec<String>>) -> ActionResult<Vec<String>> {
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
