//! Contacts, and what they may send each other.

mod naming;
mod paying;
