//! Updates from Telegram, which sends one again until it gets a 200.

use axum::{
    body::Bytes,
    extract::State,
    http::{HeaderMap, StatusCode},
};
use chrono::TimeDelta;

use crate::{
    channels::telegram::{self, Update},
    http::Shared,
};

/// An update holds the text that it quotes too, and may spell each character in twelve bytes.
pub const BODY_LIMIT: usize = 256 * 1024;
const SECRET_HEADER: &str = "x-telegram-bot-api-secret-token";
/// An older update is a redelivery or part of a backlog.
const PROMPT: TimeDelta = TimeDelta::seconds(30);

pub async fn update(
    State(services): State<Shared>,
    headers: HeaderMap,
    body: Bytes,
) -> (StatusCode, &'static str) {
    let given = headers.get(SECRET_HEADER).map_or(&[][..], |secret| secret.as_bytes());
    let telegram = services.channels.telegram.as_ref();
    let Some(telegram) = telegram.filter(|telegram| telegram.is_webhook_secret(given)) else {
        tracing::warn!("refused a Telegram webhook: check TELEGRAM_WEBHOOK_SECRET");
        return (StatusCode::FORBIDDEN, "wrong secret\n");
    };
    let Ok(update) = serde_json::from_slice::<Update>(&body) else {
        return (StatusCode::BAD_REQUEST, "the body is not an update\n");
    };
    match telegram::take(&services, telegram, &update, services.clock.now() - PROMPT).await {
        Ok(()) => (StatusCode::OK, ""),
        Err(error) => {
            tracing::error!("cannot accept a text: {error:#}");
            (StatusCode::SERVICE_UNAVAILABLE, "try again\n")
        }
    }
}
