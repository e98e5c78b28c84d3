//! Takes a text to its answer: the inbox, runs, tools, agents, plans, replies and the outbox.
//!
//! It names no feature. All that features add reaches it as [`Abilities`].

mod abilities;
pub(crate) mod agent;
pub mod budget;
mod built_in;
pub mod command;
pub mod conversation;
pub(crate) mod inbox;
pub(crate) mod jobs;
pub(crate) mod library;
pub(crate) mod outbox;
pub mod people;
pub(crate) mod plan;
pub(crate) mod relay;
pub(crate) mod reply;
pub(crate) mod restore;
pub(crate) mod retention;
pub mod run;
pub mod services;
pub mod tool;
mod worker;

pub use abilities::Abilities;
pub(crate) use abilities::{Duty, Toolset};
pub use built_in::built_in;
pub(crate) use jobs::{Job, open_run};
pub(crate) use retention::BETWEEN_BATCHES;
pub(crate) use services::Services;
