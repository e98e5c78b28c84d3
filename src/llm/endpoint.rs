//! A provider's HTTP API. An exchange is bounded in attempts, time and size.

use backon::Retryable;
use std::time::Duration;

use backon::ExponentialBuilder;
use chrono::{DateTime, Utc};
use reqwest::{Method, RequestBuilder, StatusCode, header::HeaderMap};
use serde_json::Value;
use url::Url;

use super::{
    anthropic::Anthropic,
    chat_completions::ChatCompletions,
    error::ModelError,
    failure::ModelFailure,
    responses::Responses,
    vendor::Vendor,
    wire::{self, Wire},
};
use crate::base::{
    BodyError,
    config::{self, Provider, WireFormat},
    read_body,
};

/// About half a second and then one. Jittered, so that runs which failed together return apart.
const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(300))
    .with_max_times(2)
    .with_jitter();
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);
const DEFAULT_PATIENCE: Duration = Duration::from_secs(60);
const MAX_ANSWER_BYTES: usize = 8 << 20;

#[derive(Clone)]
pub(super) struct Endpoint {
    pub wire: &'static dyn Wire,
    client: reqwest::Client,
    base_url: Url,
    account: config::Endpoint,
    /// For one attempt.
    pub timeout: Duration,
    /// The longest `retry-after` that is worth waiting out.
    pub patience: Duration,
}

struct FailedAttempt {
    failure: ModelFailure,
    retry: bool,
    retry_after: Option<Duration>,
}

impl<F: Into<ModelFailure>> From<F> for FailedAttempt {
    fn from(failure: F) -> Self {
        let failure: ModelFailure = failure.into();
        // A second wait as long as the first would leave no time for the fallback.
        let retry = failure.cause.is_transient() && failure.cause != ModelError::TimedOut;
        Self { failure, retry, retry_after: None }
    }
}

impl Endpoint {
    pub fn new(
        provider: Provider,
        format: WireFormat,
        account: &config::Endpoint,
        client: reqwest::Client,
    ) -> Self {
        let vendor_url = || Url::parse(Vendor::of(provider).url).expect("the URL is a constant");
        Self {
            wire: match format {
                WireFormat::Messages => &Anthropic,
                WireFormat::ChatCompletions => &ChatCompletions,
                WireFormat::Responses => &Responses,
            },
            client,
            base_url: account.base_url.clone().unwrap_or_else(vendor_url),
            account: account.clone(),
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
    ) -> Result<Value, ModelFailure> {
        let url = self.wire.url(&self.base_url, path);
        let attempt = || {
            let request = self.client.request(method.clone(), url.clone()).timeout(self.timeout);
            self.send(fill(self.wire.authorize(request, &self.account)))
        };
        attempt
            .retry(BACKOFF)
            .when(|failed: &FailedAttempt| failed.retry)
            // `backoff` is `None` once the attempts are used up.
            .adjust(|failed: &FailedAttempt, backoff| {
                Some(failed.retry_after.unwrap_or(backoff?)).filter(|wait| *wait <= self.patience)
            })
            .notify(|failed: &FailedAttempt, wait| {
                tracing::debug!(error = %failed.failure, ?wait, "retrying a model call");
            })
            .await
            .map_err(|failed| failed.failure)
    }

    async fn send(&self, request: RequestBuilder) -> Result<Value, FailedAttempt> {
        let response = request.send().await.map_err(ModelError::from)?;
        let (status, headers) = (response.status(), response.headers());
        let advice = header(headers, "x-should-retry").and_then(|advice| advice.parse().ok());
        let retry_after = retry_after(headers);
        let body = read_body(response, MAX_ANSWER_BYTES).await.map_err(|error| match error {
            BodyError::TooLarge => ModelError::Malformed,
            BodyError::Interrupted(error) => error.into(),
        })?;
        let (status, error) = if status.is_success() {
            let answer = wire::parse_answer(&body)?;
            match error_within(&answer) {
                Some(found) => found,
                None => return Ok(answer),
            }
        } else {
            (status, String::from_utf8_lossy(&body).into_owned())
        };
        let key = self.account.api_key.as_ref();
        let failed = FailedAttempt::from(ModelFailure::from_response(status, &error, key));
        Err(FailedAttempt { retry: advice.unwrap_or(failed.retry), retry_after, ..failed })
    }
}

/// OpenRouter and the Responses API report some failures inside a 200. Only the error is returned,
/// because the rest may repeat the request, whose words would point to the wrong cause.
fn error_within(answer: &Value) -> Option<(StatusCode, String)> {
    let errors = [&answer["error"], &answer["choices"][0]["error"]];
    let error = errors.into_iter().find(|error| !error.is_null())?;
    let status = match error["code"].as_str() {
        Some("rate_limit_exceeded") => Some(StatusCode::TOO_MANY_REQUESTS),
        Some("server_error") => Some(StatusCode::INTERNAL_SERVER_ERROR),
        // The Responses API's other codes blame the request.
        Some(_) if answer["status"] == "failed" => Some(StatusCode::BAD_REQUEST),
        _ => {
            error["code"].as_u64().and_then(|code| StatusCode::from_u16(code.try_into().ok()?).ok())
        }
    };
    Some((status.unwrap_or(StatusCode::BAD_GATEWAY), error.to_string()))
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
