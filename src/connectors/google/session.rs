//! An authorised JSON client for one Google account.
//!
//! Calls share one access token and one refresh. A change is sent again only when Google said
//! that it did not make it, and once a grant is found dead Google is not asked again.

use backon::Retryable;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use backon::ExponentialBuilder;
use reqwest::{Method, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::sync::Mutex;
use url::Url;

use super::client::Google;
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
/// A person is waiting, so a longer `Retry-After` is reported instead of sat out.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
const EXPIRY_MARGIN: Duration = Duration::from_secs(60);
/// A full page of events, each with 150 guests.
const MAX_JSON_VALUES: usize = 250_000;

#[derive(Debug, Clone, Copy)]
pub enum Api {
    /// Paths under `/gmail/v1/users/me`.
    Gmail,
    /// Paths under `/calendar/v3`.
    Calendar,
}

/// Cheap to clone; clones share the access token.
#[derive(Clone)]
pub struct Session {
    google: Google,
    refresh_token: Arc<SecretString>,
    access: Arc<Mutex<Access>>,
    pub(super) retry_after: Arc<RetryAfter>,
}

enum Access {
    None,
    Held { token: Arc<SecretString>, since: Instant, lifetime: Duration },
    Revoked,
}

impl Google {
    pub fn session(&self, refresh_token: SecretString) -> Session {
        Session {
            google: self.clone(),
            refresh_token: Arc::new(refresh_token),
            access: Arc::new(Mutex::new(Access::None)),
            retry_after: Arc::default(),
        }
    }
}

impl Session {
    /// Starts a call. Each of `path`'s segments is escaped, so an id cannot name another resource.
    pub fn call(&self, method: Method, api: Api, path: &[&str]) -> Call<'_> {
        let mut url = match api {
            Api::Gmail => self.google.hosts.gmail.clone(),
            Api::Calendar => self.google.hosts.calendar.clone(),
        };
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.extend(path);
        }
        // Dots vanish from a URL, even with a tab between them, and leave a call on the parent.
        let is_void = |segment: &&str| segment.chars().all(|c| c == '.' || c.is_whitespace());
        let names_nothing = path.iter().any(is_void);
        Call {
            session: self,
            method,
            url,
            names_nothing,
            headers: Vec::new(),
            body: None,
            max_bytes: MAX_BODY_BYTES,
        }
    }

    pub fn get(&self, api: Api, path: &[&str]) -> Call<'_> {
        self.call(Method::GET, api, path)
    }

    /// A live access token other than the one that Google has just `rejected`.
    async fn token(
        &self,
        rejected: Option<&Arc<SecretString>>,
    ) -> Result<Arc<SecretString>, AccountError> {
        let mut access = self.access.lock().await;
        match &*access {
            Access::Revoked => return Err(AccountError::Reconnect),
            Access::Held { token, since, lifetime }
                if since.elapsed() + EXPIRY_MARGIN < *lifetime
                    && !rejected.is_some_and(|rejected| Arc::ptr_eq(rejected, token)) =>
            {
                return Ok(token.clone());
            }
            Access::Held { .. } | Access::None => {}
        }
        let refreshed = self.google.refresh(&self.refresh_token).await;
        if matches!(refreshed, Err(AccountError::Reconnect)) {
            *access = Access::Revoked;
        }
        let (token, lifetime) = refreshed?;
        let token = Arc::new(token);
        *access = Access::Held { token: token.clone(), since: Instant::now(), lifetime };
        Ok(token)
    }
}

#[must_use]
pub struct Call<'a> {
    session: &'a Session,
    method: Method,
    url: Url,
    names_nothing: bool,
    headers: Vec<(&'static str, String)>,
    body: Option<Value>,
    max_bytes: usize,
}

/// Why one attempt failed.
enum Failure {
    Final(AccountError),
    /// Not carried out, or harmless to repeat. Holds Google's `Retry-After`.
    TryLater(Option<Duration>),
}

impl Call<'_> {
    pub fn query(mut self, name: &str, value: impl AsRef<str>) -> Self {
        self.url.query_pairs_mut().append_pair(name, value.as_ref());
        self
    }

    pub fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub fn json(mut self, body: Value) -> Self {
        self.body = Some(body);
        self
    }

    /// Gives up on an answer of more than `bytes`.
    pub fn at_most(mut self, bytes: usize) -> Self {
        self.max_bytes = bytes;
        self
    }

    /// Makes the call. An empty answer is read as `{}`.
    pub async fn send<T: DeserializeOwned>(self) -> Result<T, AccountError> {
        let body = self.answer().await?;
        if count_values(&body) > MAX_JSON_VALUES {
            return Err(too_large());
        }
        let json = if body.trim_ascii().is_empty() { b"{}" } else { body.as_slice() };
        serde_json::from_slice(json).map_err(|_| self.intent().unanswered())
    }

    fn intent(&self) -> Intent {
        if self.method == Method::GET { Intent::Read } else { Intent::Change }
    }

    async fn answer(&self) -> Result<Vec<u8>, AccountError> {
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

    async fn with_retries(&self, token: &SecretString) -> Result<Vec<u8>, AccountError> {
        let attempts = (|| self.attempt(token)).retry(BACKOFF).adjust(Failure::pause);
        attempts.await.map_err(|failure| match failure {
            Failure::Final(error) => error,
            Failure::TryLater(_) => AccountError::Unavailable,
        })
    }

    async fn attempt(&self, token: &SecretString) -> Result<Vec<u8>, Failure> {
        let intent = self.intent();
        let http = self.session.google.http().map_err(Failure::Final)?;
        let mut request = http.request(self.method.clone(), self.url.clone());
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        if let Some(body) = &self.body {
            request = request.json(body);
        }
        let response = match request.bearer_auth(token.expose_secret()).send().await {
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
        let retry_after = self.session.retry_after.note(&response);
        let body = intent.body_within(response, self.max_bytes).await.map_err(Failure::Final)?;
        if status.is_success() {
            return Ok(body);
        }
        Err(match rejection(intent, status, &body) {
            AccountError::Unavailable => Failure::TryLater(retry_after),
            failure => Failure::Final(failure),
        })
    }
}

impl Failure {
    /// How long to wait before another attempt, if there is to be one. `backoff` is `None` once
    /// the retries are used up.
    fn pause(&self, backoff: Option<Duration>) -> Option<Duration> {
        let Self::TryLater(asked) = self else { return None };
        Some(asked.unwrap_or(backoff?)).filter(|pause| *pause <= LONGEST_PAUSE)
    }
}

/// Google uses 403 for several things, told apart by `error.errors[].reason`.
fn rejection(intent: Intent, status: StatusCode, body: &[u8]) -> AccountError {
    #[derive(Deserialize)]
    struct Body {
        error: Details,
    }
    #[derive(Deserialize)]
    struct Details {
        errors: Vec<Detail>,
    }
    #[derive(Deserialize)]
    struct Detail {
        reason: String,
    }

    let details = serde_json::from_slice::<Body>(body).map(|body| body.error.errors);
    let reason = details.iter().flatten().next().map(|detail| detail.reason.as_str());
    match (status, reason) {
        (StatusCode::FORBIDDEN, Some("rateLimitExceeded" | "userRateLimitExceeded")) => {
            AccountError::Unavailable
        }
        (StatusCode::FORBIDDEN, Some("dailyLimitExceeded" | "quotaExceeded")) => {
            AccountError::refused("Google's usage limit for this account is reached for now")
        }
        (StatusCode::FORBIDDEN, Some("insufficientPermissions")) => AccountError::refused(
            "that permission was not granted when the account was connected; /connect asks again",
        ),
        (StatusCode::FORBIDDEN, Some("accessNotConfigured")) => {
            AccountError::refused("that API is not enabled in this server's Google Cloud project")
        }
        _ => intent.rejected(status),
    }
}
