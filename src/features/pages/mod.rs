//! Pages that people open from a link in a text. A link opens one page of one person, and
//! opening it changes nothing.

mod actions;
mod admin;
mod answer;
mod commands;
mod generated;
mod links;
mod long_answer;
mod message;
mod routes;
mod store;
mod tools;

pub(crate) use actions::{insert, restore};
pub(crate) use admin::all;
pub(crate) use commands::{Edit, Pages};
pub use generated::draft::Draft;
pub(crate) use links::issue;
pub(crate) use long_answer::LongAnswer;
pub(crate) use routes::routes;
pub(crate) use store::{Content, Page, PageKind};
pub(crate) use tools::tools;
