//! Connecting accounts, and reading, sending and watching mail.

mod google_session;
mod hosts;
mod provider;
mod reading;
mod searching;
mod secrets;
mod sending;
