//! The email agent's tools. Whatever they read is marked untrusted.

mod dates;
mod finding;
mod reading;
mod writing;

use std::sync::Arc;

use crate::{engine::tool::AnyTool, features::alerts};

pub use dates::{counting_from, ids_read, sent_at};
pub use finding::{Found, Mail, search};

pub fn tools() -> Vec<Arc<dyn AnyTool>> {
    vec![
        Arc::new(reading::Search),
        Arc::new(reading::Read),
        Arc::new(writing::SendMail),
        Arc::new(writing::DraftMail),
        Arc::new(alerts::Start),
        Arc::new(alerts::List),
        Arc::new(alerts::Stop),
    ]
}
