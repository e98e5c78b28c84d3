//! Watches on mail.

mod watching;
