//! What providers call. Nothing in a request is believed before its signature is.

mod signed;
mod telegram;
mod twilio;

use axum::{Router, extract::DefaultBodyLimit, routing::post};

use crate::http::Shared;

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/webhook/sms", post(twilio::text))
        .route("/webhook/whatsapp", post(twilio::text))
        .route("/webhook/status", post(twilio::status))
        .route(
            "/webhook/telegram",
            post(telegram::update).layer(DefaultBodyLimit::max(telegram::BODY_LIMIT)),
        )
}
