//! Plain types, settings and telemetry, which every other folder may use.

mod address;
mod body;
mod clock;
mod hosts;
mod ids;
mod invisible;
mod json;
mod money;
mod person;
mod run;
mod strings;
mod supervisor;
mod tags;
mod text;
mod trust;
pub mod config;
pub mod html;
pub(crate) mod link_token;
pub(crate) mod telemetry;

pub use address::{Address, Channel};
pub use clock::Clock;
pub use hosts::{HostError, HostGuard, is_public};
pub use ids::{PartId, PersonId};
pub use invisible::without_invisible;
pub use money::{Cap, Money};
pub use tags::Tag;
pub(crate) use address::BadAddress;
pub(crate) use body::{BodyError, read_body};
pub(crate) use ids::{AccountId, JobId, MediaId, MessageId, RunId, ThreadId, id};
pub(crate) use json::count_values;
pub(crate) use link_token::{could_be_token, fresh_token, without_tokens};
pub(crate) use money::TextPrices;
pub(crate) use person::{Person, QuietHours, Thread, Trip};
pub(crate) use run::{MessageKind, Run, RunKind, RunState};
pub(crate) use strings::{clip, is_among, is_unspaced_script, one_line, without_nul, words};
pub(crate) use supervisor::Supervisor;
pub(crate) use text::Text;
pub(crate) use trust::{Effect, Trust};

