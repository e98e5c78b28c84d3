//! Plain types that every other module shares. Nothing here does I/O.

mod address;
mod approval_text;
mod clock;
mod ids;
mod invisible;
pub mod json;
pub mod link_token;
mod money;
mod permits;
mod person;
mod reply;
mod run;
mod strings;
mod tags;
mod text;
mod trust;
mod workflow;

pub use address::{Address, BadAddress, Channel};
pub use approval_text::ApprovalText;
pub use clock::Clock;
pub use ids::*;
pub use invisible::without_invisible;
pub use money::{Cap, Money, TextPrices};
pub use permits::{Permit, Permits};
pub use person::{Person, QuietHours, Thread, Trip};
pub use reply::{PartKind, Reply, ReplyPart, asks_anything, only_asks};
pub use run::{MessageKind, Run, RunKind, RunState};
pub use strings::{clip, is_unspaced_script, one_line, without_nul, words};
pub use tags::Tag;
pub use text::Text;
pub use trust::{Effect, Trust};
pub use workflow::Workflow;
