mod actions;
mod admin;
mod choice;
mod commands;
mod files;
mod new_skill;
mod store;

pub(crate) use actions::restore;
pub(crate) use admin::all;
pub(crate) use choice::{available, called_for, listing, named_by, with_shared};
pub(crate) use commands::Skills;
pub use files::Skill;
pub(crate) use new_skill::{ABANDONED, Begin, answer};
pub(crate) use store::take_draft;
