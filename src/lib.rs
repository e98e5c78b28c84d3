//! Textaide: a self-hosted assistant that people text.

pub mod app;
pub mod base;
pub mod channels;
pub mod connectors;
pub mod db;
pub mod engine;
pub mod features;
pub mod http;
pub mod llm;
pub mod when;
