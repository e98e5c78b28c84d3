//! iCalendar (RFC 5545): reading occurrences at a bounded cost, and editing without loss.

pub mod compare;
pub mod document;
pub mod edit;
pub mod expand;
pub mod stamp;
mod zones;

pub use stamp::{Form, Stamp};

/// The line that marks an event whose text came from outsiders.
const UNTRUSTED: &str = "X-TEXTAIDE-UNTRUSTED";
