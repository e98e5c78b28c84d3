//! Everything that Textaide says leaves through here. A message is committed before it is sent,
//! and then reaches its recipient at least once and in order, or is marked failed with the reason.

mod attempt;
mod buttons;
mod courier;
pub mod delivery;
mod fallback;
pub mod late;
mod link_tokens;
mod parts;
mod post;
mod private_links;
mod reports;
mod review;
mod tag;
mod trace;

pub use courier::Courier;
pub use fallback::{send_again, window_warning};
pub use late::{GRACE, task_heading};
pub use parts::{
    Charge, Part, PartState, TextCost, inline_reply, is_awaited, mark_collected, uncollected,
};
pub use post::{Posting, Terms, post, post_all, post_on, resend};
