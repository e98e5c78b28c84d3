//! Finds a server's authorization server, and registers with it. The server names every address
//! here, so each goes through the guard.
//!
//! rmcp does the finding. Its token handling is not used, as it cannot take up a sign-in that
//! another process began without asking the server again where the tokens should go.

use std::sync::Arc;

use reqwest::Method;
use rmcp::transport::auth::{
    AuthError, AuthorizationManager, OAuthClientConfig, OAuthHttpClient, OAuthHttpClientError,
    OAuthHttpClientFuture, OAuthHttpRequest,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

use super::settings::OAuth;
use crate::connectors::{
    error::AccountError,
    oauth::{Registration, Route},
};

/// An authorization server as it was when a person signed in. Their tokens go nowhere else.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Authority {
    /// Without the operator's client secret, which stays in their file so that they can change it.
    pub registration: Registration,
    pub is_operators_client: bool,
    pub revocation: Option<Url>,
    pub issuer: Option<String>,
    /// Whether it has promised to name itself when it sends a person back (RFC 9207).
    pub names_issuer: bool,
}

pub(super) struct Discovery {
    manager: AuthorizationManager,
    authority: Authority,
    pub scopes: Vec<String>,
}

impl Discovery {
    /// Registers nothing yet, but fails if there will be no client to sign in with.
    pub async fn of(
        server: &Url,
        challenge: Option<&str>,
        oauth: &OAuth,
        route: &Route,
    ) -> Result<Self, AccountError> {
        let allowed = |address: &str| -> Result<Url, AccountError> {
            let url = Url::parse(address).map_err(|_| unusable())?;
            route.request(Method::GET, url.clone()).map(|_| url)
        };
        // It may become the `resource` that a browser shows, so it keeps no key of the operator's.
        let bare = allowed(&(server.origin().ascii_serialization() + server.path()))?;
        let http = Arc::new(route.clone());
        let mut manager =
            AuthorizationManager::new_with_oauth_http_client(bare, http).await.map_err(failure)?;
        let found = manager.resolve_metadata_from_challenge(challenge).await.map_err(failure)?;
        if !found.source.is_discovered() {
            return Err(unusable());
        }
        let metadata = found.metadata;
        if oauth.client_id.is_none() && metadata.registration_endpoint.is_none() {
            return Err(unregistered());
        }
        manager.set_metadata(metadata.clone());
        let scopes = match &oauth.scopes {
            Some(scopes) => scopes.clone(),
            None => manager.select_initial_scopes(&[]).await,
        };

        let field = |name: &str| metadata.additional_fields.get(name).cloned().unwrap_or_default();
        let methods: Value = field("token_endpoint_auth_methods_supported");
        let takes = |method: &str| methods.as_array().is_some_and(|it| it.contains(&method.into()));
        let mut authority = Authority {
            registration: Registration {
                client_id: oauth.client_id.clone().unwrap_or_default(),
                client_secret: None,
                posts_secret: takes("client_secret_post") && !takes("client_secret_basic"),
                consent: allowed(&metadata.authorization_endpoint)?,
                token: allowed(&metadata.token_endpoint)?,
                resource: None,
            },
            is_operators_client: oauth.client_id.is_some(),
            revocation: field("revocation_endpoint").as_str().map(allowed).transpose()?,
            issuer: metadata.issuer.clone(),
            names_issuer: field("authorization_response_iss_parameter_supported") == true,
        };
        authority.registration.resource = resource(&mut manager).await?;
        Ok(Self { manager, authority, scopes })
    }

    /// Unless the operator has a client, each sign-in registers its own. So a registration that
    /// the server has since forgotten blocks nobody, and each is erased with its person.
    pub async fn register(self, callback: &Url) -> Result<Authority, AccountError> {
        let Self { mut manager, mut authority, scopes } = self;
        if authority.is_operators_client {
            return Ok(authority);
        }
        // OpenID providers refuse a web client whose redirect is not HTTPS.
        let kind = if callback.scheme() == "https" { "web" } else { "native" };
        let config = OAuthClientConfig::new("", callback.as_str()).with_application_type(kind);
        manager.configure_client(config).map_err(failure)?;
        let scopes: Vec<&str> = scopes.iter().map(String::as_str).collect();
        let client = manager.register_client("Textaide", callback.as_str(), &scopes).await;
        let client = client.map_err(failure)?;
        authority.registration.client_id = client.client_id;
        authority.registration.client_secret = client.client_secret;
        Ok(authority)
    }
}

/// The server's own name for itself, which rmcp tells only inside an authorization address.
/// Making one also checks that the authorization server takes PKCE with S256.
async fn resource(manager: &mut AuthorizationManager) -> Result<Option<String>, AccountError> {
    manager.configure_client_id("").map_err(failure)?;
    let address = manager.get_authorization_url(&[]).await.map_err(failure)?;
    let url = Url::parse(&address).map_err(|_| unusable())?;
    let named = url.query_pairs().filter(|(name, _)| name == "resource").last();
    Ok(named.map(|(_, value)| value.into_owned()))
}

/// rmcp's own messages quote the server, so none is passed on.
fn failure(error: AuthError) -> AccountError {
    match error {
        AuthError::DiscoveryRequestFailed { source, .. } => {
            source.downcast_ref::<AccountError>().cloned().unwrap_or(AccountError::Unavailable)
        }
        AuthError::RegistrationFailed(_) => unregistered(),
        _ => unusable(),
    }
}

fn unusable() -> AccountError {
    AccountError::refused(phrase!(mcp_sign_in_unusable))
}

fn unregistered() -> AccountError {
    AccountError::refused(phrase!(mcp_sign_in_unregistered))
}

impl OAuthHttpClient for Route {
    fn execute(&self, request: OAuthHttpRequest) -> OAuthHttpClientFuture<'_> {
        Box::pin(
            async move { self.send(request.request).await.map_err(OAuthHttpClientError::from) },
        )
    }
}
