//! Everything that Textaide says leaves through here. A message is committed before it is sent,
//! and then reaches its recipient at least once and in order, or is marked failed with the reason.

pub mod delivery;
mod fallback;
mod late;
mod link_tokens;
mod parts;
mod post;
mod posting;
mod private_links;
mod reports;
pub mod review;
mod sending;
mod tag;
mod trace;

pub use fallback::{send_again, window_warning};
pub use late::{GRACE, task_heading};
pub use parts::{
    Charge, InlinePart, PartState, TextCost, inline_reply, is_awaited, mark_collected, uncollected,
};
pub use post::{Terms, post, post_all, post_on, resend};
pub use posting::Posting;
pub use reports::take_report;
pub use sending::{SENDS_AT_ONCE, deliver};
