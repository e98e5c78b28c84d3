//! How people sign in to one server. It holds nothing of any person's.

use std::{collections::HashMap, sync::Arc};

use async_trait::async_trait;
use parking_lot::Mutex;
use reqwest::header::{AUTHORIZATION, HeaderName, HeaderValue};
use secrecy::{ExposeSecret, SecretString};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;
use url::Url;

use super::{
    discovery::{Authority, Discovery},
    grant::{Bound, Grant, Held, Pending},
    sandbox::Sandbox,
    settings::{Exempt, OAuth, Settings, Transport},
    tool,
};
use crate::{
    base::{HostGuard, Words},
    connectors::{
        accounts::{Account, Purpose},
        error::AccountError,
        oauth::{Flow, Registration, Route},
        provider::{Consent, ConsentFlow, Credentials},
    },
};

pub(super) const KIND: &str = "mcp";
/// For one server in one copy, whoever they belong to.
const SESSIONS_AT_ONCE: usize = 64;

pub struct SignIn {
    pub(super) name: String,
    /// Names it in the addresses of the connect page and the callback.
    pub key: String,
    pub(super) url: Url,
    pub(super) headers: HashMap<HeaderName, HeaderValue>,
    pub(super) exempt: Exempt,
    pub(super) sandbox: Sandbox,
    pub(super) sessions: Arc<Semaphore>,
    oauth: OAuth,
    allow_private_hosts: bool,
    /// The `WWW-Authenticate` of its latest 401, if it has sent one.
    challenge: Mutex<Option<String>>,
}

impl SignIn {
    /// `None` for a child process, and where the operator gives everyone's credentials.
    pub(super) fn of(
        name: &str,
        settings: &Settings,
        sandbox: &Sandbox,
        allow_private_hosts: bool,
    ) -> Option<Self> {
        let Transport::Http { url, headers } = &settings.transport else { return None };
        let plain = tool::plain(name);
        let mark = if plain == name { String::new() } else { format!("-{:.8}", digest(name)) };
        (!headers.contains_key(&AUTHORIZATION) && url.password().is_none()).then(|| Self {
            name: name.to_owned(),
            key: format!("{KIND}-{plain}{mark}"),
            url: url.clone(),
            headers: headers.clone(),
            exempt: settings.exempt.clone(),
            sandbox: sandbox.clone(),
            sessions: Arc::new(Semaphore::new(SESSIONS_AT_ONCE)),
            oauth: settings.oauth.clone(),
            allow_private_hosts,
            challenge: Mutex::default(),
        })
    }

    pub fn owns(&self, account: &Account) -> bool {
        account.kind == KIND && account.address == self.name.to_lowercase()
    }

    /// Whether people could sign in, as far as can be told without registering.
    pub async fn check(&self) -> Result<(), AccountError> {
        self.discover().await.map(drop)
    }

    pub(super) fn note_challenge(&self, challenge: &str) {
        *self.challenge.lock() = Some(challenge.to_owned());
    }

    /// Fails with `Reconnect` if the secret was made when this name stood for another URL.
    pub(super) fn read<T: Serialize + DeserializeOwned>(
        &self,
        secret: &SecretString,
    ) -> Result<Bound<T>, AccountError> {
        let bound = Bound::<T>::read(secret)?;
        (bound.server == digest(self.url.as_str())).then_some(bound).ok_or(AccountError::Reconnect)
    }

    /// The secret that is to take the place of `grant`.
    pub(super) async fn refresh(
        self: Arc<Self>,
        grant: Grant,
    ) -> Result<SecretString, AccountError> {
        let token = SecretString::from(grant.held.refresh.clone().ok_or(AccountError::Reconnect)?);
        let flow = self.flow(&grant.authority)?;
        let tokens = flow.refresh(&token).await.map_err(|error| match error {
            // Its client was forgotten or replaced, and a new sign-in gets another.
            AccountError::Refused(_) if !self.lists_client_of(&grant.authority) => {
                AccountError::Reconnect
            }
            other => other,
        })?;
        let Grant { server, authority, held } = grant;
        Ok(Grant { server, authority, held: Held::new(tokens, held.refresh) }.to_secret())
    }

    /// With the operator's secret, if the client is still the one in their file.
    pub(super) fn registration(&self, authority: &Authority) -> Registration {
        let mut client = authority.registration.clone();
        if self.lists_client_of(authority) {
            client.client_secret.clone_from(&self.oauth.client_secret);
        }
        client
    }

    fn lists_client_of(&self, authority: &Authority) -> bool {
        let client_id = &authority.registration.client_id;
        authority.is_operators_client && self.oauth.client_id.as_ref() == Some(client_id)
    }

    fn flow(&self, authority: &Authority) -> Result<Flow, AccountError> {
        Ok(Flow::new(&self.name, self.registration(authority), guarded(self.allow_private_hosts)?))
    }

    async fn discover(&self) -> Result<Discovery, AccountError> {
        let challenge = self.challenge.lock().clone();
        let route = guarded(self.allow_private_hosts)?;
        Box::pin(Discovery::of(&self.url, challenge.as_deref(), &self.oauth, &route)).await
    }
}

pub(super) fn guarded(allow_private_hosts: bool) -> Result<Route, AccountError> {
    HostGuard::new(allow_private_hosts).map(Route::Guarded).map_err(|_| AccountError::no_client())
}

fn digest(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

#[async_trait]
impl ConsentFlow for SignIn {
    fn name(&self) -> &str {
        &self.name
    }

    fn services(&self) -> Words {
        phrase!(mcp_services)
    }

    fn is_offered(&self) -> bool {
        self.oauth.client_id.is_some() || self.challenge.lock().is_some()
    }

    async fn consent(&self, callback: &Url) -> Result<Consent, AccountError> {
        let discovery = self.discover().await?;
        let scopes = discovery.scopes.clone();
        let authority = discovery.register(callback).await?;
        let scopes: Vec<&str> = scopes.iter().map(String::as_str).collect();
        let consent = self.flow(&authority)?.consent(callback, &scopes, &[]);
        let held = (consent.verifier.expose_secret().to_owned(), callback.clone());
        let pending = Pending { server: digest(self.url.as_str()), authority, held };
        Ok(Consent { verifier: pending.to_secret(), ..consent })
    }

    fn check_issuer(&self, kept: &SecretString, named: Option<&str>) -> Result<(), AccountError> {
        let pending: Pending = self.read(kept)?;
        let Authority { issuer, names_issuer, .. } = pending.authority;
        let is_right = if named.is_some() { named == issuer.as_deref() } else { !names_issuer };
        is_right.then_some(()).ok_or_else(|| AccountError::refused(phrase!(mcp_sign_in_issuer)))
    }

    async fn complete(
        &self,
        code: &str,
        kept: &SecretString,
        _: &Url,
    ) -> Result<Credentials, AccountError> {
        let pending: Pending = self.read(kept)?;
        let Pending { server, authority, held: (verifier, callback) } = pending;
        let (flow, verifier) = (self.flow(&authority)?, SecretString::from(verifier));
        let tokens = flow.exchange(code, &verifier, &callback).await?;
        Ok(Credentials {
            kind: KIND,
            address: self.name.clone(),
            secret: Grant { server, authority, held: Held::new(tokens, None) }.to_secret(),
            servers: Value::Null,
            serves: vec![Purpose::Tools],
        })
    }
}
