//! Named lists.

mod by_text;
mod page;
mod sharing;
mod shortcuts;
