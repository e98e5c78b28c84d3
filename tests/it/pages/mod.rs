//! Generated pages, live pages and their links.

mod layout;
