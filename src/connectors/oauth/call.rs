//! One authorised request. A change is sent again only when the service said that it did not make it.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use bytes::Bytes;
use reqwest::Method;
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use super::{client::Service, route::REQUEST_TIMEOUT, session::Session};
use crate::{
    base::count_values,
    connectors::{
        error::AccountError,
        transport::{Intent, MAX_BODY_BYTES, RetryAfter, too_large},
    },
};

const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(250))
    .with_max_times(3)
    .with_jitter();
/// A full page of events, each with 150 guests.
const MAX_JSON_VALUES: usize = 250_000;

#[must_use]
pub struct Call<'a> {
    session: &'a Session,
    /// Shared by the calls that count against the same limit.
    retry_after: &'a RetryAfter,
    method: Method,
    url: Url,
    names_nothing: bool,
    is_upload: bool,
    headers: Vec<(&'static str, String)>,
    body: Option<Bytes>,
    max_bytes: usize,
    timeout: Duration,
}

/// Why one attempt failed.
enum Failure {
    Final(AccountError),
    /// Not carried out, or harmless to repeat. Holds the service's `Retry-After`.
    TryLater(Option<Duration>),
}

impl<'a> Call<'a> {
    /// Each of `path`'s segments is escaped and added to `url`, so an id cannot name another resource.
    pub(crate) fn new(
        session: &'a Session,
        retry_after: &'a RetryAfter,
        method: Method,
        mut url: Url,
        path: &[&str],
    ) -> Self {
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.extend(path);
        }
        // Dots vanish from a URL, even with a tab between them, and leave a call on the parent.
        let is_void = |segment: &&str| segment.chars().all(|c| c == '.' || c.is_whitespace());
        let names_nothing = path.iter().any(is_void);
        let (headers, max_bytes, timeout) = (Vec::new(), MAX_BODY_BYTES, REQUEST_TIMEOUT);
        Self {
            session,
            retry_after,
            method,
            url,
            names_nothing,
            is_upload: false,
            headers,
            body: None,
            max_bytes,
            timeout,
        }
    }

    pub fn query(mut self, name: &str, value: impl AsRef<str>) -> Self {
        self.url.query_pairs_mut().append_pair(name, value.as_ref());
        self
    }

    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn json(self, body: Value) -> Self {
        self.body("application/json", body.to_string())
    }

    pub fn body(mut self, media_type: &str, body: impl Into<Bytes>) -> Self {
        self.body = Some(body.into());
        self.header("Content-Type", media_type)
    }

    /// For a body that takes long to send.
    pub fn extra_time(mut self, time: Duration) -> Self {
        self.timeout += time;
        self
    }

    /// For a piece of a file, which is harmless to repeat. Its address carries its own permission,
    /// so the access token is not sent.
    pub fn upload(mut self, piece: Vec<u8>) -> Self {
        self.is_upload = true;
        self.body("application/octet-stream", piece)
    }

    /// Gives up on an answer of more than `bytes`.
    pub fn at_most(mut self, bytes: usize) -> Self {
        self.max_bytes = bytes;
        self
    }

    /// Makes the call, and reads JSON. An empty answer is read as `{}`.
    pub async fn send<T: DeserializeOwned>(self) -> Result<T, AccountError> {
        let body = self.bytes().await?;
        if count_values(&body) > MAX_JSON_VALUES {
            return Err(too_large());
        }
        let json = if body.trim_ascii().is_empty() { b"{}" } else { body.as_slice() };
        serde_json::from_slice(json).map_err(|_| self.intent().unanswered())
    }

    /// Makes the call, and gives the answer as it came.
    pub async fn bytes(&self) -> Result<Vec<u8>, AccountError> {
        if self.names_nothing {
            return Err(AccountError::NotFound);
        }
        let token = self.session.token(None).await?;
        match self.with_retries(&token).await {
            // An access token can die early while its grant lives on.
            Err(AccountError::Reconnect) => {
                let fresh = self.session.token(Some(&token)).await?;
                self.with_retries(&fresh).await
            }
            other => other,
        }
    }

    fn intent(&self) -> Intent {
        if self.method == Method::GET || self.is_upload { Intent::Read } else { Intent::Change }
    }

    async fn with_retries(&self, token: &SecretString) -> Result<Vec<u8>, AccountError> {
        let service = self.session.client.service;
        let attempts = (|| self.attempt(token))
            .retry(BACKOFF)
            .adjust(move |failure: &Failure, backoff| failure.pause(backoff, service));
        attempts.await.map_err(|failure| match failure {
            Failure::Final(error) => error,
            Failure::TryLater(_) => AccountError::Unavailable,
        })
    }

    async fn attempt(&self, token: &SecretString) -> Result<Vec<u8>, Failure> {
        let (intent, client) = (self.intent(), &self.session.client);
        let http = client.http().map_err(Failure::Final)?;
        let mut request = http.request(self.method.clone(), self.url.clone()).timeout(self.timeout);
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        if let Some(body) = &self.body {
            request = request.body(body.clone());
        }
        if !self.is_upload {
            request = request.bearer_auth(token.expose_secret());
        }
        let _turn = self.session.turn(self.retry_after).await.map_err(Failure::Final)?;
        let response = match request.send().await {
            Ok(response) => response,
            // A time-out has used up the person's patience already, so it is not tried again.
            Err(error) => match intent.failed(&error) {
                AccountError::Unavailable if !error.is_timeout() => {
                    return Err(Failure::TryLater(None));
                }
                failure => return Err(Failure::Final(failure)),
            },
        };
        let status = response.status();
        let retry_after = self.retry_after.note(&response);
        let body = intent.body_within(response, self.max_bytes).await.map_err(Failure::Final)?;
        if status.is_success() {
            return Ok(body);
        }
        Err(match (client.service.rejection)(intent, status, &body) {
            AccountError::Unavailable => Failure::TryLater(retry_after),
            failure => Failure::Final(failure),
        })
    }
}

impl Failure {
    /// How long to wait before another attempt, if there is to be one. `backoff` is `None` once
    /// the retries are used up.
    fn pause(&self, backoff: Option<Duration>, service: &Service) -> Option<Duration> {
        let Self::TryLater(asked) = self else { return None };
        match backoff {
            Some(usual) => Some(asked.unwrap_or(usual)).filter(|pause| service.can_wait(*pause)),
            // Only a run's deadline ends these further attempts.
            None => Some((*asked)?.max(Duration::from_secs(1)))
                .filter(|pause| *pause <= service.spare_time()),
        }
    }
}
