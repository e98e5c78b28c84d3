//! Textaide: a self-hosted assistant that people text.

mod actions;
mod agents;
pub mod app;
pub mod base;
pub mod budget;
pub mod channels;
pub mod commands;
pub mod connectors;
pub mod db;
pub mod engine;
mod housekeeping;
mod http;
mod inbox;
pub mod library;
pub mod llm;
mod orchestrator;
mod outbox;
pub mod pages;
mod queue;
mod reminders;
mod services;
pub mod store;
mod tools;
mod watches;
pub mod when;
