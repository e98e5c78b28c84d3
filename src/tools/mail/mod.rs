//! The email agent's tools. Whatever they read is marked untrusted.

mod finding;

pub use finding::{Mail, fetch, search};
