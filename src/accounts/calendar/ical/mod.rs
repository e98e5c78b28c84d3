//! iCalendar (RFC 5545): reading occurrences at a bounded cost, and editing without loss.

mod compare;
mod document;
pub mod edit;
pub mod expand;
mod stamp;
mod zones;

pub use compare::{identical, look_alike};
pub use document::Component;
pub use edit::Editor;
pub use expand::Expansion;
pub use stamp::{Form, Stamp};

/// The line that marks an event whose text came from outsiders.
const UNTRUSTED: &str = "X-TEXTAIDE-UNTRUSTED";
