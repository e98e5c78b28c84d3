//! A message on its way into the outbox.

use crate::engine::conversation::{NewMessage, Notes};

pub struct Posting<'a> {
    pub message: NewMessage<'a>,
    /// Whether the caller can return it in a webhook's response. To keep order, a message is still
    /// queued if it has several parts or would overtake an earlier answer.
    pub inline: bool,
    pub notes: Option<&'a Notes>,
}
