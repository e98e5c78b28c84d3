//! Words together with their trust mark, so that the one is never passed on without the other.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Text {
    pub body: String,
    pub untrusted: bool,
}

impl Text {
    pub fn trusted(body: impl Into<String>) -> Self {
        Self::marked(body, false)
    }

    pub fn marked(body: impl Into<String>, untrusted: bool) -> Self {
        Self { body: body.into(), untrusted }
    }

    /// Joins the parts that are not empty. One untrusted part marks the whole.
    pub fn join(parts: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.body.is_empty()).collect();
        let bodies: Vec<_> = parts.iter().map(|part| part.body.as_str()).collect();
        Self::marked(bodies.join(separator), parts.iter().any(|part| part.untrusted))
    }
}
