//! Telegram: its updates coming in, and its Bot API going out.

mod client;
pub mod polling;
mod update;

use secrecy::ExposeSecret;
use serde::Deserialize;
use subtle::ConstantTimeEq;

use crate::channels::transport::Transport;

pub use client::Telegram;
pub use polling::take;
pub use update::Update;
