mod actions;
mod admin;
mod commands;
mod forgetting;
mod page;
mod store;
mod tools;

pub(crate) use actions::restore;
pub(crate) use admin::all;
pub(crate) use commands::Memory;
pub(crate) use forgetting::{
    UNDO_WINDOW, erase, hide_after_upgrade, hide_quoting, store::hidden_before,
};
pub(crate) use page::{show, submit};
pub(crate) use store::{Fact, Newest, find, newest, newest_of_each};
pub use store::{Matching, search};
pub(crate) use tools::{RememberFact, fact_line, needs_judging, tools};
