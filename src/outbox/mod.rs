//! Everything that Textaide says leaves through here. A message is committed before it is sent,
//! and then reaches its recipient at least once and in order.

mod courier;
mod post;

pub use courier::Courier;
pub use post::{post, post_inline, resend};

pub use crate::store::{messages::NewMessage, outbox::Part};
