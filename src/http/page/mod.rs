//! The frame around every page that people open.

mod document;
mod form;
pub(crate) mod live;
mod localised;
mod problem;

pub use document::Document;
pub(crate) use document::{BASE_STYLE, OUTBOX_SCRIPT, PRIVATE_HEADERS};
pub(crate) use form::{Feedback, Fields, Intent, Rejection, Submission};
pub(crate) use live::{AnyLivePage, LivePage, PageVisit, rows};
pub use localised::render;
pub(crate) use problem::{Problem, Unexplained, browser_locale};
