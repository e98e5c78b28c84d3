//! The one test binary: a folder per area, a file per behaviour.

mod admin;
mod calendar;
mod channels;
mod conversation;
mod faults;
mod fuzzed;
mod layout;
mod mail;
mod memory;
mod models;
mod money;
mod operations;
mod pages;
mod reminders;
mod spine;
mod support;
mod teams;
mod trust;
