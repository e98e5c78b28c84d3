//! Pages that people open from a link in a text. A link opens one page of one person, and
//! opening it changes nothing.

pub mod answer;
mod document;
pub mod generated;
pub mod links;
pub mod live;
mod message;

pub use document::{Document, PRIVATE_HEADERS};
pub use message::Message;
