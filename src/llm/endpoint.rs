//! A provider's HTTP API. An exchange is bounded in attempts, time and size.

use std::time::Duration;

use chrono::{DateTime, Utc};
use reqwest::{Method, RequestBuilder, Response, StatusCode, header::HeaderMap};
use secrecy::SecretString;
use serde_json::Value;
use url::Url;

use super::{
    error::ModelError,
    wire::{self, Wire},
};
use crate::base::config::{self, Provider};

const ATTEMPTS: u32 = 3;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);
const DEFAULT_PATIENCE: Duration = Duration::from_secs(60);
const MAX_ANSWER_BYTES: usize = 8 << 20;

#[derive(Clone)]
pub(super) struct Endpoint {
    pub wire: &'static dyn Wire,
    client: reqwest::Client,
    base_url: Url,
    api_key: Option<SecretString>,
    /// For one attempt.
    pub timeout: Duration,
    /// The longest `retry-after` that is worth waiting out.
    pub patience: Duration,
}

struct Failure {
    error: ModelError,
    retry: bool,
    retry_after: Option<Duration>,
}

impl From<ModelError> for Failure {
    fn from(error: ModelError) -> Self {
        // A second wait as long as the first would leave no time for the fallback.
        let retry = error.is_transient() && error != ModelError::TimedOut;
        Self { error, retry, retry_after: None }
    }
}

impl Endpoint {
    pub fn new(provider: Provider, settings: &config::Endpoint, client: reqwest::Client) -> Self {
        let wire = wire::of(provider);
        let vendor_url = || Url::parse(wire.vendor().url).expect("a vendor's URL is a constant");
        Self {
            wire,
            client,
            base_url: settings.base_url.clone().unwrap_or_else(vendor_url),
            api_key: settings.api_key.clone(),
            timeout: DEFAULT_TIMEOUT,
            patience: DEFAULT_PATIENCE,
        }
    }

    /// Sends a request to `path`, which `fill` completes afresh for each attempt.
    pub async fn exchange(
        &self,
        method: Method,
        path: &str,
        fill: &(dyn Fn(RequestBuilder) -> RequestBuilder + Sync),
    ) -> Result<Value, ModelError> {
        let url = self.wire.url(&self.base_url, path);
        let mut attempt = 1;
        loop {
            let request = self.client.request(method.clone(), url.clone()).timeout(self.timeout);
            let request = self.wire.authorize(request, self.api_key.as_ref());
            let failure = match send(fill(request)).await {
                Ok(answer) => return Ok(answer),
                Err(failure) => failure,
            };
            let wait = failure.retry_after.unwrap_or_else(|| backoff(attempt));
            if !failure.retry || attempt == ATTEMPTS || wait > self.patience {
                return Err(failure.error);
            }
            tracing::debug!(error = %failure.error, ?wait, "retrying a model call");
            tokio::time::sleep(wait).await;
            attempt += 1;
        }
    }
}

async fn send(request: RequestBuilder) -> Result<Value, Failure> {
    let mut response = request.send().await.map_err(ModelError::from)?;
    let body = read_bounded(&mut response).await?;
    let status = if response.status().is_success() {
        let answer = wire::parse_answer(&body)?;
        match status_within(&answer) {
            Some(status) => status,
            None => return Ok(answer),
        }
    } else {
        response.status()
    };
    let failure = Failure::from(ModelError::from_response(status, &body));
    let headers = response.headers();
    let advice = header(headers, "x-should-retry").and_then(|advice| advice.parse().ok());
    Err(Failure {
        retry: advice.unwrap_or(failure.retry),
        retry_after: retry_after(headers),
        ..failure
    })
}

async fn read_bounded(response: &mut Response) -> Result<Vec<u8>, ModelError> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > MAX_ANSWER_BYTES {
            return Err(ModelError::Malformed);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// OpenRouter reports a failure further upstream inside a 200.
fn status_within(answer: &Value) -> Option<StatusCode> {
    let errors = [&answer["error"], &answer["choices"][0]["error"]];
    let error = errors.into_iter().find(|error| !error.is_null())?;
    let code = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
    Some(code.and_then(|code| StatusCode::from_u16(code).ok()).unwrap_or(StatusCode::BAD_GATEWAY))
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}

/// `retry-after` holds seconds or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let value = header(headers, "retry-after")?;
    match value.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => (DateTime::parse_from_rfc2822(value).ok()?.to_utc() - Utc::now()).to_std().ok(),
    }
}

/// Jittered, so that runs which failed together do not return together.
fn backoff(attempt: u32) -> Duration {
    (FIRST_BACKOFF * 2_u32.pow(attempt - 1)).mul_f64(rand::random_range(0.75..=1.0))
}
