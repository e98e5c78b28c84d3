//! The operator's client at a service that the code knows.

use std::{sync::Arc, time::Duration};

use reqwest::StatusCode;
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::{
    flow::{Flow, Registration, Scopes, Tokens},
    route::{Direct, Route},
};
use crate::{
    base::config::OAuthSettings,
    connectors::{error::AccountError, provider::Consent, transport::Intent},
};

/// What sets one service apart.
pub struct Service {
    pub name: &'static str,
    /// What a response that is no success means, given its body.
    pub rejection: fn(Intent, StatusCode, &[u8]) -> AccountError,
    /// A longer `Retry-After` is reported, unless it pauses the account and a run has time for it.
    pub longest_pause: Duration,
    /// Whether a `Retry-After` holds for all of an account's calls, and not just for one.
    pub pauses_account: bool,
    /// How many of an account's calls may be under way.
    pub calls_at_once: usize,
}

/// The operator's OAuth client. Cheap to clone.
#[derive(Clone)]
pub struct Client {
    pub(super) service: &'static Service,
    pub(super) flow: Arc<Flow>,
    http: Direct,
}

impl Client {
    pub fn new(service: &'static Service, app: &OAuthSettings, consent: Url, token: Url) -> Self {
        let registration = Registration {
            client_id: app.client_id.clone(),
            client_secret: Some(app.client_secret.expose_secret().to_owned()),
            posts_secret: true,
            consent,
            token,
            resource: None,
        };
        let http = Direct::default();
        let flow = Flow::new(service.name, registration, Route::Direct(http.clone()));
        Self { service, flow: Arc::new(flow), http }
    }

    pub fn http(&self) -> Result<&reqwest::Client, AccountError> {
        self.http.client()
    }

    pub fn consent(&self, callback: &Url, scopes: &[&str], extra: &[(&str, &str)]) -> Consent {
        self.flow.consent(callback, scopes, extra)
    }

    /// Returns the refresh token and what it allows.
    pub async fn exchange(
        &self,
        code: &str,
        verifier: &SecretString,
        callback: &Url,
    ) -> Result<(SecretString, Scopes), AccountError> {
        let Tokens { refresh, scopes, .. } = self.flow.exchange(code, verifier, callback).await?;
        let brief = || phrase!(oauth_not_lasting, provider = self.service.name);
        Ok((refresh.ok_or_else(|| AccountError::refused(brief()))?, scopes))
    }
}
