//! `/health` says that the process lives, and `/ready` that it can do its work.

use std::time::Duration;

use axum::{Router, extract::State, http::StatusCode, routing::get};
use tokio::time::timeout;

use super::Shared;
use crate::db;

/// On `/health`, so that `chat` and `doctor` can tell Textaide from another program.
pub const VERSION_HEADER: &str = "textaide-version";
const READY_WITHIN: Duration = Duration::from_secs(2);

pub fn routes() -> Router<Shared> {
    let health = async || ([(VERSION_HEADER, env!("CARGO_PKG_VERSION"))], "ok\n");
    Router::new().route("/health", get(health)).route("/ready", get(ready))
}

async fn ready(State(services): State<Shared>) -> (StatusCode, String) {
    let unready = |why: String| (StatusCode::SERVICE_UNAVAILABLE, why + "\n");
    if !matches!(timeout(READY_WITHIN, db::ping(&services.pool)).await, Ok(Ok(()))) {
        return unready("the database is not answering".into());
    }
    match services.supervisor.failing().as_slice() {
        [] => (StatusCode::OK, "ready\n".into()),
        failing => unready(format!("these loops keep crashing: {}", failing.join(", "))),
    }
}
