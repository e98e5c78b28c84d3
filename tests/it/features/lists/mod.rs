//! Named lists.

mod by_text;
mod page;
