//! Connecting accounts.

mod google;
mod password;
