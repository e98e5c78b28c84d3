//! Contacts, and what they may send each other.

pub mod household;
mod naming;
mod paying;
