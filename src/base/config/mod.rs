//! Settings, parsed once. A `Config` holds only valid values, and an error names the bad setting.

mod budgets;
mod data_dir;
mod embedding;
pub mod env_file;
mod keys;
mod links;
mod models;
mod prices;
mod proxies;
mod senders;
mod services;
mod settings;
mod source;
mod text;
mod values;
mod web;

pub(crate) use budgets::{BudgetSettings, DEFAULT_DAILY_BUDGET};
pub(crate) use data_dir::{create_data_dir, disk_full, unusable};
pub(crate) use embedding::{EmbeddingModel, HubSettings};
pub use keys::Keys;
pub(crate) use links::{local_url, under};
pub(crate) use models::Endpoint;
pub use models::{ModelName, ModelSettings, Provider, WireFormat};
pub(crate) use prices::Price;
pub(crate) use senders::AllowedSenders;
pub use services::OAuthSettings;
pub(crate) use services::{TelegramSettings, TwilioSettings};
pub use settings::Config;
pub(crate) use settings::{LogFormat, Retention, machine_zone, pairs};
pub(crate) use source::ConfigError;
pub use text::read_text;
pub(crate) use web::WebSettings;
