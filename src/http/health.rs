//! `/health` says that the process lives, and `/ready` that it can take a text.

use std::time::Duration;

use axum::{Router, extract::State, http::StatusCode, routing::get};
use tokio::time::timeout;

use super::Shared;
use crate::store;

const READY_WITHIN: Duration = Duration::from_secs(2);

pub fn routes() -> Router<Shared> {
    Router::new().route("/health", get(async || "ok\n")).route("/ready", get(ready))
}

async fn ready(State(services): State<Shared>) -> (StatusCode, &'static str) {
    match timeout(READY_WITHIN, store::ping(&services.pool)).await {
        Ok(Ok(())) => (StatusCode::OK, "ready\n"),
        _ => (StatusCode::SERVICE_UNAVAILABLE, "the database is not answering\n"),
    }
}
