//! Pages that people open from a link in a text.

mod document;

pub use document::{Document, PRIVATE_HEADERS};
