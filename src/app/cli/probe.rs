//! Tells a running Textaide from whatever else may answer at an address.

use std::time::Duration;

use crate::http::VERSION_HEADER;

const PATIENCE: Duration = Duration::from_secs(10);

pub async fn is_textaide(http: &reqwest::Client, base: &str) -> bool {
    let health = http.get(format!("{}/health", base.trim_end_matches('/'))).timeout(PATIENCE);
    health.send().await.is_ok_and(|answer| answer.headers().contains_key(VERSION_HEADER))
}
