//! What several resources have in their requests and replies.

use serde::Serialize;
use utoipa::ToSchema;

/// In characters, whether it goes to a person or comes in their name.
pub(super) const LONGEST_TEXT: usize = 8000;

#[derive(Serialize, ToSchema)]
pub struct Done {
    /// What was done, as the person would be told it.
    pub receipt: String,
}
