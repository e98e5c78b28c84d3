//! SMS and WhatsApp through Twilio: its webhooks coming in, and its REST API going out.

mod client;
mod download;
mod errors;
mod form;
mod listing;
mod number;
mod signature;
mod status;
mod twiml;

pub(crate) use client::SANDBOX_NUMBER;
pub use client::Twilio;
pub use form::{BadForm, Form};
pub(crate) use number::webhook_url;
pub use signature::verify;
pub use twiml::twiml;
