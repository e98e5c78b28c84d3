//! Real servers, fakes of outside services, and the harness that runs the service.

pub mod accounts;
mod books;
pub mod browser;
pub mod caddy;
mod database;
mod database_line;
pub mod embeddings;
pub mod google;
mod loopback;
pub mod mail_servers;
pub mod mailing_list;
pub mod mcp_oauth;
pub mod microsoft;
pub mod model;
mod phone;
mod process;
pub mod proxy;
pub mod radicale;
pub mod scripts;
pub mod telegram;
mod traffic;
pub mod twilio;
mod wait;
pub mod web;
mod world;

pub use database::Database;
pub use database_line::DatabaseLine;
pub use loopback::{serve, serve_to_the_end};
pub use phone::Phone;
pub use process::{Process, few_certificates};
pub use wait::until;
pub use world::*;
