//! Connecting accounts, and reading, sending and watching mail.

mod agent_reading;
mod agent_sending;
mod connect_google;
mod connect_password;
mod costs;
mod follow_up;
mod google_session;
mod hosts;
mod provider;
mod reading;
mod reminding;
mod resuming;
mod searching;
mod secrets;
mod sending;
mod steps;
mod watching;
