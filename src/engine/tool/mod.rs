mod approval_text;
mod permits;

pub use approval_text::ApprovalText;
pub(crate) use permits::{Permit, Permits};
