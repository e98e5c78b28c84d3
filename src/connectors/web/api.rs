//! A JSON request to a service that the operator chose. Its errors never hold the address, which
//! has the person's words in it and may have a key.

use std::time::Duration;

use reqwest::RequestBuilder;
use serde::de::DeserializeOwned;

use crate::base::{BodyError, count_values, read_body};

const MAX_ANSWER_BYTES: usize = 2 << 20;
const MAX_ANSWER_VALUES: usize = 50_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum ApiError {
    #[error("it cannot be reached, or did not answer in time")]
    Unreachable,
    #[error("it answered with HTTP {0}")]
    Status(u16),
    #[error("its answer was not in the expected format")]
    Malformed,
}

pub(super) async fn get_json<T: DeserializeOwned>(
    request: RequestBuilder,
    timeout: Duration,
) -> Result<T, ApiError> {
    let request = request.header("accept", "application/json").header("user-agent", "Textaide");
    let response = request.timeout(timeout).send().await.or(Err(ApiError::Unreachable))?;
    if !response.status().is_success() {
        return Err(ApiError::Status(response.status().as_u16()));
    }
    let body = read_body(response, MAX_ANSWER_BYTES).await.map_err(|error| match error {
        BodyError::TooLarge => ApiError::Malformed,
        BodyError::Interrupted(_) => ApiError::Unreachable,
    })?;
    let is_modest = count_values(&body) <= MAX_ANSWER_VALUES;
    is_modest.then(|| serde_json::from_slice(&body).ok()).flatten().ok_or(ApiError::Malformed)
}
