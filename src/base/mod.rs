//! Plain types that every other module shares, and the guard on connections to outside hosts.

mod address;
mod clock;
pub mod config;
mod hosts;
pub mod html;
mod ids;
mod invisible;
mod json;
pub(crate) mod link_token;
mod money;
mod person;
mod run;
mod strings;
mod supervisor;
mod tags;
pub(crate) mod telemetry;
mod text;
mod trust;

pub(crate) use address::BadAddress;
pub use address::{Address, Channel};
pub use clock::Clock;
pub use hosts::{HostError, HostGuard, is_public};
pub(crate) use ids::{
    AccountId, FactId, ItemId, JobId, MediaId, MessageId, PageId, ReminderId, RunId, SkillId,
    ThreadId, WatchId,
};
pub use ids::{PartId, PersonId};
pub use invisible::without_invisible;
pub(crate) use json::count_values;
pub(crate) use link_token::{could_be_token, fresh_token, without_tokens};
pub(crate) use money::TextPrices;
pub use money::{Cap, Money};
pub(crate) use person::{Person, QuietHours, Thread, Trip};
pub(crate) use run::{MessageKind, Run, RunKind, RunState};
pub(crate) use strings::{clip, is_unspaced_script, one_line, without_nul, words};
pub(crate) use supervisor::Supervisor;
pub use tags::Tag;
pub(crate) use text::Text;
pub(crate) use trust::{Effect, Trust};
