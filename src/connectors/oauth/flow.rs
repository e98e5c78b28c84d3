//! The authorization-code flow, with state and PKCE.

use std::{borrow::Cow, time::Duration};

use oauth2::{
    AuthType, AuthUrl, AuthorizationCode, ClientId, ClientSecret, CsrfToken, EndpointNotSet,
    EndpointSet, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, RefreshToken, RequestTokenError,
    Scope, TokenResponse, TokenUrl,
    basic::{BasicClient, BasicRequestTokenError, BasicTokenResponse},
};
use secrecy::{ExposeSecret, SecretString};
use serde::{Deserialize, Serialize};
use url::Url;

use super::route::Route;
use crate::connectors::{error::AccountError, provider::Consent};

const USUAL_LIFETIME: Duration = Duration::from_secs(3600);

type Endpoints =
    BasicClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointSet>;

/// Who Textaide is to an authorization server, and where that server is.
#[derive(Clone, Serialize, Deserialize)]
pub struct Registration {
    pub client_id: String,
    pub client_secret: Option<String>,
    /// Whether the secret goes in the request's body, or else in a Basic header.
    pub posts_secret: bool,
    pub consent: Url,
    pub token: Url,
    /// The one service that its tokens are for (RFC 8707).
    pub resource: Option<String>,
}

pub struct Flow {
    name: String,
    endpoints: Endpoints,
    resource: Option<String>,
    route: Route,
}

pub struct Tokens {
    pub access: SecretString,
    pub lifetime: Duration,
    pub refresh: Option<SecretString>,
    pub scopes: Scopes,
}

/// What was granted. An answer that names none grants all that were asked for (RFC 6749, 5.1).
pub struct Scopes(Option<Vec<String>>);

impl Scopes {
    /// Microsoft may put Graph's address before a name, and change its case.
    pub fn include(&self, wanted: &str) -> bool {
        let is_it = |scope: &String| {
            let name = scope.rsplit('/').next().unwrap_or_default();
            scope == wanted || name.eq_ignore_ascii_case(wanted)
        };
        self.0.as_ref().is_none_or(|all| all.iter().any(is_it))
    }
}

impl Flow {
    pub fn new(name: &str, registration: Registration, route: Route) -> Self {
        let Registration { client_id, client_secret, posts_secret, consent, token, resource } =
            registration;
        let mut endpoints = BasicClient::new(ClientId::new(client_id))
            .set_auth_type(if posts_secret { AuthType::RequestBody } else { AuthType::BasicAuth })
            .set_auth_uri(AuthUrl::from_url(consent))
            .set_token_uri(TokenUrl::from_url(token));
        if let Some(secret) = client_secret {
            endpoints = endpoints.set_client_secret(ClientSecret::new(secret));
        }
        Self { name: name.to_owned(), endpoints, resource, route }
    }

    pub fn consent(&self, callback: &Url, scopes: &[&str], extra: &[(&str, &str)]) -> Consent {
        let (challenge, verifier) = PkceCodeChallenge::new_random_sha256();
        let (mut url, state) = self
            .endpoints
            .authorize_url(|| CsrfToken::new_random_len(32))
            .set_redirect_uri(redirect(callback))
            .set_pkce_challenge(challenge)
            .add_scopes(scopes.iter().map(|scope| Scope::new((*scope).to_owned())))
            .url();
        url.query_pairs_mut().extend_pairs(extra);
        if let Some(resource) = &self.resource {
            url.query_pairs_mut().append_pair("resource", resource);
        }
        Consent { url, state: state.into_secret(), verifier: verifier.into_secret().into() }
    }

    pub async fn exchange(
        &self,
        code: &str,
        verifier: &SecretString,
        callback: &Url,
    ) -> Result<Tokens, AccountError> {
        let mut request = self
            .endpoints
            .exchange_code(AuthorizationCode::new(code.to_owned()))
            .set_redirect_uri(redirect(callback))
            .set_pkce_verifier(PkceCodeVerifier::new(verifier.expose_secret().to_owned()));
        if let Some(resource) = &self.resource {
            request = request.add_extra_param("resource", resource.clone());
        }
        self.tokens(request.request_async(&self.route).await)
    }

    pub async fn refresh(&self, token: &SecretString) -> Result<Tokens, AccountError> {
        let token = RefreshToken::new(token.expose_secret().to_owned());
        let mut request = self.endpoints.exchange_refresh_token(&token);
        if let Some(resource) = &self.resource {
            request = request.add_extra_param("resource", resource.clone());
        }
        self.tokens(request.request_async(&self.route).await)
    }

    /// The error is `Refused` only if the server rejects the client itself.
    fn tokens(
        &self,
        answer: Result<BasicTokenResponse, BasicRequestTokenError<AccountError>>,
    ) -> Result<Tokens, AccountError> {
        match answer {
            Ok(tokens) => Ok(Tokens {
                access: tokens.access_token().secret().as_str().into(),
                lifetime: tokens.expires_in().unwrap_or(USUAL_LIFETIME),
                refresh: tokens.refresh_token().map(|token| token.secret().as_str().into()),
                scopes: Scopes(
                    tokens.scopes().map(|all| all.iter().map(|it| it.to_string()).collect()),
                ),
            }),
            Err(RequestTokenError::ServerResponse(refusal)) => {
                Err(match refusal.error().as_ref() {
                    "invalid_grant" | "interaction_required" | "consent_required" => {
                        AccountError::Reconnect
                    }
                    "invalid_client" | "unauthorized_client" => AccountError::refused(phrase!(
                        oauth_client_rejected,
                        provider = self.name.as_str()
                    )),
                    _ => AccountError::Unavailable,
                })
            }
            Err(_) => Err(AccountError::Unavailable),
        }
    }
}

fn redirect(callback: &Url) -> Cow<'static, RedirectUrl> {
    Cow::Owned(RedirectUrl::from_url(callback.clone()))
}
