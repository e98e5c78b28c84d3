//! A message on its way into the outbox.

use crate::engine::conversation::NewMessage;

pub struct Posting<'a> {
    pub message: NewMessage<'a>,
    /// Whether the caller would return it in its webhook's response. Only the queue keeps order, so
    /// one that has several parts or would overtake an earlier answer is queued all the same.
    pub inline: bool,
}
