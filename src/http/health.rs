//! `/health` says that the process lives, and `/ready` that it can take a text.

use std::time::Duration;

use axum::{Router, extract::State, http::StatusCode, routing::get};
use tokio::time::timeout;

use super::Shared;
use crate::store;

/// On `/health`, so that `chat` and `doctor` can tell Textaide from another program.
pub const VERSION_HEADER: &str = "textaide-version";
const READY_WITHIN: Duration = Duration::from_secs(2);

pub fn routes() -> Router<Shared> {
    let health = async || ([(VERSION_HEADER, env!("CARGO_PKG_VERSION"))], "ok\n");
    Router::new().route("/health", get(health)).route("/ready", get(ready))
}

async fn ready(State(services): State<Shared>) -> (StatusCode, &'static str) {
    match timeout(READY_WITHIN, store::ping(&services.pool)).await {
        Ok(Ok(())) => (StatusCode::OK, "ready\n"),
        _ => (StatusCode::SERVICE_UNAVAILABLE, "the database is not answering\n"),
    }
}
