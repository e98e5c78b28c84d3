//! The connectors that need no service around them.

mod documents;
mod web_pages;
