//! A provider's HTTP API. An exchange is bounded in attempts, time and size.

use backon::Retryable;
use std::time::Duration;

use backon::ExponentialBuilder;
use bytes::Bytes;
use chrono::{DateTime, Utc};
use reqwest::{
    Method, RequestBuilder, StatusCode,
    header::{CONTENT_TYPE, HeaderMap},
};
use serde_json::Value;
use url::Url;

use super::{
    anthropic::Anthropic,
    attempts::{Noted, Shown},
    chat_completions::ChatCompletions,
    conversation::Stop,
    error::ModelError,
    failure::{ModelFailure, without_own_key},
    responses::Responses,
    vendor::Vendor,
    wire::{self, Draft, Wire},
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
const JSON: &str = "application/json";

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

    /// Asks a model for one turn. Gives its answer both as it came and decoded.
    pub async fn chat(&self, body: &Bytes, shown: &Shown) -> Result<(Value, Draft), ModelFailure> {
        let fill = |http: RequestBuilder| http.header(CONTENT_TYPE, JSON).body(body.clone());
        let (answer, noted) =
            self.noted_exchange(Method::POST, self.wire.chat_path(), &fill, Some(shown)).await?;
        let decoded = self.wire.decode(&answer);
        let draft = decoded.inspect_err(|error| noted.failed(error.to_string()))?.bounded();
        if let Some(problem) = problem_of(draft.stop) {
            noted.failed(problem.into());
        }
        Ok((answer, draft))
    }

    /// Sends a request to `path`, which `fill` completes afresh for each attempt.
    pub async fn exchange(
        &self,
        method: Method,
        path: &str,
        fill: &(dyn Fn(RequestBuilder) -> RequestBuilder + Sync),
    ) -> Result<Value, ModelFailure> {
        Ok(self.noted_exchange(method, path, fill, None).await?.0)
    }

    /// As [`Self::exchange`], and notes each attempt as `shown`. Also gives the last one's note.
    pub async fn noted_exchange(
        &self,
        method: Method,
        path: &str,
        fill: &(dyn Fn(RequestBuilder) -> RequestBuilder + Sync),
        shown: Option<&Shown>,
    ) -> Result<(Value, Noted), ModelFailure> {
        let url = self.wire.url(&self.base_url, path);
        let attempt = || async {
            let request = self.client.request(method.clone(), url.clone()).timeout(self.timeout);
            let noted = Noted::begin(shown);
            match self.send(fill(self.wire.authorize(request, &self.account)), noted).await {
                Ok(answer) => Ok((answer, noted)),
                Err(failed) => {
                    noted.failed(failed.failure.for_operator());
                    Err(failed)
                }
            }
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

    async fn send(&self, request: RequestBuilder, noted: Noted) -> Result<Value, FailedAttempt> {
        let response = request.send().await.map_err(ModelError::from)?;
        let (status, headers) = (response.status(), response.headers());
        noted.status(status.as_u16());
        let advice = header(headers, "x-should-retry").and_then(|advice| advice.parse().ok());
        let retry_after = retry_after(headers);
        let body = read_body(response, MAX_ANSWER_BYTES).await.map_err(|error| match error {
            BodyError::TooLarge => ModelError::Malformed,
            BodyError::Interrupted(error) => error.into(),
        })?;
        let key = self.account.api_key.as_ref();
        let (status, error) = if status.is_success() {
            let answer = wire::parse_answer(&body);
            match answer.as_ref().ok().and_then(error_within) {
                Some(found) => found,
                None => {
                    noted.answered(|| without_own_key(&body, key));
                    return Ok(answer?);
                }
            }
        } else {
            (status, String::from_utf8_lossy(&body).into_owned())
        };
        let failed = FailedAttempt::from(ModelFailure::from_response(status, &error, key));
        Err(FailedAttempt { retry: advice.unwrap_or(failed.retry), retry_after, ..failed })
    }
}

fn problem_of(stop: Stop) -> Option<&'static str> {
    match stop {
        Stop::Done | Stop::ToolUse | Stop::Paused => None,
        Stop::Truncated => {
            Some("the reply was cut off at the limit of its tokens or of the context")
        }
        Stop::Refused => Some("the model declined to answer"),
        Stop::Invalid => Some("the model provider disowned the reply"),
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
