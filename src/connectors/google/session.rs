//! An authorised JSON client for one Google account.
//!
//! Calls share one access token and one refresh. A change is sent again only when Google said
//! that it did not make it, and once a grant is found dead Google is not asked again.

use crate::connectors::transport::Intent;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use reqwest::{Method, StatusCode, header::RETRY_AFTER};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tokio::sync::Mutex;
use url::Url;

use super::Google;
use crate::{
    base::count_values,
    connectors::{
        error::AccountError,
        transport::{MAX_BODY_BYTES, too_large},
    },
};

const RETRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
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

/// What one attempt came to.
enum Attempt {
    Answered(Vec<u8>),
    TokenRejected,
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
        let mut token = self.session.token(None).await?;
        let (mut refreshed, mut retries) = (false, 0);
        loop {
            match self.attempt(&token).await? {
                Attempt::Answered(body) => return Ok(body),
                Attempt::TokenRejected if refreshed => return Err(AccountError::Reconnect),
                Attempt::TokenRejected => {
                    token = self.session.token(Some(&token)).await?;
                    refreshed = true;
                }
                Attempt::TryLater(asked) => {
                    let backoff =
                        FIRST_PAUSE.mul_f64(rand::random_range(1.0..1.5)) * (1 << retries);
                    let pause = asked.unwrap_or(backoff);
                    if retries == RETRIES || pause > LONGEST_PAUSE {
                        return Err(AccountError::Unavailable);
                    }
                    tokio::time::sleep(pause).await;
                    retries += 1;
                }
            }
        }
    }

    async fn attempt(&self, token: &SecretString) -> Result<Attempt, AccountError> {
        let intent = self.intent();
        let mut request =
            self.session.google.http()?.request(self.method.clone(), self.url.clone());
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
                    return Ok(Attempt::TryLater(None));
                }
                failure => return Err(failure),
            },
        };
        let status = response.status();
        let retry_after = response.headers().get(RETRY_AFTER);
        let retry_after = retry_after.and_then(|value| value.to_str().ok()?.parse().ok());
        let body = intent.body_within(response, self.max_bytes).await?;
        if status.is_success() {
            return Ok(Attempt::Answered(body));
        }
        match rejection(intent, status, &body) {
            AccountError::Reconnect => Ok(Attempt::TokenRejected),
            AccountError::Unavailable => {
                Ok(Attempt::TryLater(retry_after.map(Duration::from_secs)))
            }
            failure => Err(failure),
        }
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
