pub(crate) mod agent;
pub mod budget;
pub mod command;
pub mod conversation;
pub(crate) mod inbox;
mod jobs;
pub(crate) mod library;
pub(crate) mod outbox;
pub mod people;
pub(crate) mod plan;
pub(crate) mod reply;
pub(crate) mod retention;
pub(crate) mod run;
mod services;
pub mod tool;

pub(crate) use jobs::{Job, open_run};
pub(crate) use services::Services;
