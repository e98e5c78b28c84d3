//! Textaide: a self-hosted assistant that people text.

mod actions;
pub mod app;
pub mod base;
pub mod channels;
mod commands;
pub mod connectors;
pub mod db;
pub mod engine;
mod features;
mod http;
pub mod llm;
pub mod pages;
mod reminders;
pub mod store;
mod tools;
mod watches;
pub mod when;
