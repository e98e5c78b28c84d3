//! iCalendar (RFC 5545): reading occurrences at a bounded cost, and editing without loss.

pub(super) mod compare;
pub(super) mod document;
pub(super) mod edit;
pub(super) mod expand;
pub(super) mod stamp;
mod zones;

/// The line that marks an event whose text came from outsiders.
const UNTRUSTED: &str = "X-TEXTAIDE-UNTRUSTED";
