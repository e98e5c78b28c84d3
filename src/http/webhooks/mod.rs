//! What providers call. Nothing in a request is believed before its signature is.

mod signed;
mod twilio;

use axum::{Router, routing::post};

use super::Shared;

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/webhook/sms", post(twilio::text))
        .route("/webhook/whatsapp", post(twilio::text))
}
