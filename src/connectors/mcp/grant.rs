//! What is sealed for a person: their sign-in while it is under way, and then their tokens.

use chrono::Utc;
use reqwest::Method;
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::json;
use url::{Url, form_urlencoded::byte_serialize};

use super::discovery::Authority;
use crate::connectors::{
    error::AccountError,
    oauth::{Registration, Route, Tokens},
    transport::Intent,
};

const EXPIRY_MARGIN_SECONDS: i64 = 30;

/// `T`, bound to the server that it was made for.
#[derive(Serialize, Deserialize)]
pub(super) struct Bound<T> {
    /// A digest of the server's URL, which may hold a key of the operator's.
    pub server: String,
    pub authority: Authority,
    pub held: T,
}

/// Holds the PKCE verifier, and the redirect URI that the exchange has to repeat.
pub(super) type Pending = Bound<(String, Url)>;
pub(super) type Grant = Bound<Held>;

#[derive(Serialize, Deserialize)]
pub(super) struct Held {
    pub access: String,
    pub refresh: Option<String>,
    expires_at: i64,
}

impl<T: Serialize + DeserializeOwned> Bound<T> {
    pub fn read(secret: &SecretString) -> Result<Self, AccountError> {
        serde_json::from_str(secret.expose_secret()).map_err(|_| AccountError::Reconnect)
    }

    pub fn to_secret(&self) -> SecretString {
        json!(self).to_string().into()
    }
}

impl Held {
    /// A server that gives no new refresh token leaves the `earlier` one valid.
    pub fn new(tokens: Tokens, earlier: Option<String>) -> Self {
        let lifetime = i64::try_from(tokens.lifetime.as_secs()).unwrap_or(i64::MAX);
        Self {
            access: tokens.access.expose_secret().to_owned(),
            refresh: tokens.refresh.map(|it| it.expose_secret().to_owned()).or(earlier),
            expires_at: Utc::now().timestamp().saturating_add(lifetime),
        }
    }

    /// A token that cannot be refreshed is used until the server turns it down.
    pub fn is_due(&self) -> bool {
        self.refresh.is_some() && Utc::now().timestamp() + EXPIRY_MARGIN_SECONDS >= self.expires_at
    }
}

impl Grant {
    /// Gives both tokens back, if the authorization server offers that (RFC 7009).
    pub async fn revoke(&self, client: &Registration, route: &Route) -> Result<(), AccountError> {
        let Some(url) = &self.authority.revocation else { return Ok(()) };
        let encoded = |text: &str| byte_serialize(text.as_bytes()).collect::<String>();
        for token in [self.held.refresh.as_deref(), Some(self.held.access.as_str())] {
            let Some(token) = token else { continue };
            let mut request = route.request(Method::POST, url.clone())?;
            let mut form = vec![("token", token)];
            let id = ("client_id", client.client_id.as_str());
            match client.client_secret.as_deref() {
                Some(secret) if client.posts_secret => form.extend([id, ("client_secret", secret)]),
                Some(secret) => {
                    request = request.basic_auth(encoded(&client.client_id), Some(encoded(secret)));
                }
                None => form.push(id),
            }
            let sent = request.form(&form).send().await;
            let status = sent.map_err(|error| Intent::Change.failed(&error))?.status();
            if !status.is_success() {
                return Err(Intent::Change.rejected(status));
            }
        }
        Ok(())
    }
}
