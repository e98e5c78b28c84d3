//! Textaide: a self-hosted assistant that people text.

mod accounts;
mod actions;
mod agents;
mod app;
mod budget;
mod channels;
pub mod cli;
mod commands;
mod config;
mod domain;
mod duties;
mod housekeeping;
mod html;
mod http;
mod inbox;
mod library;
mod llm;
mod mcp;
mod orchestrator;
mod outbox;
mod pages;
mod queue;
mod reminders;
mod services;
mod store;
mod telemetry;
mod tools;
mod watches;
pub mod when;

pub use app::Service;
pub use config::{Config, ConfigError};
pub use domain::Clock;

/// Inner parts that the project's own tests reach. Not a stable interface.
#[doc(hidden)]
pub mod internals {
    pub mod accounts {
        pub use crate::accounts::*;
    }
    pub mod budget {
        pub use crate::budget::rules::*;
    }
    pub mod channels {
        pub use crate::channels::*;
    }
    pub mod commands {
        pub use crate::commands::{find, is_command, nearest};
    }
    pub mod config {
        pub use crate::config::*;
    }
    pub mod domain {
        pub use crate::domain::*;
    }
    pub mod html {
        pub use crate::html::*;
    }
    pub mod library {
        pub use crate::library::*;
    }
    pub mod llm {
        pub use crate::llm::*;
    }
    pub mod mcp {
        pub use crate::mcp::*;
    }
    pub mod pages {
        pub use crate::pages::*;
    }
    pub mod store {
        pub use crate::store::*;
    }
}
