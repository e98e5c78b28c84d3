//! Telegram: its updates coming in, and its Bot API going out.

mod client;
pub mod polling;
mod update;

pub use client::Telegram;
pub use polling::take;
pub use update::Update;
