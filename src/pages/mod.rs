//! Pages that people open from a link in a text. A link opens one page of one person, and
//! opening it changes nothing.

pub(crate) mod answer;
mod document;
mod generated;
pub(crate) mod links;
pub(crate) mod live;
mod message;

pub use document::Document;
pub(crate) use document::PRIVATE_HEADERS;
pub use generated::draft::Draft;
pub(crate) use generated::{LARGEST_STATE, sandbox::Sandbox};
pub(crate) use message::Message;
