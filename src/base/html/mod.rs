//! Reads HTML from outside in one pass, in time and memory proportional to its size.
//!
//! No tree is built. The standard's tree construction reopens every unclosed formatting element
//! in each new paragraph, so a few kilobytes can make millions of nodes.

mod article;
mod text;
mod tokens;

pub use article::{Article, article};
pub use text::{to_text, without_addresses};
pub(crate) use tokens::{Tag, Token, tokens};
