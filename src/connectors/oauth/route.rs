//! The way to an authorization server. No request follows a redirect.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use futures::future::BoxFuture;
use oauth2::{AsyncHttpClient, HttpRequest, HttpResponse};
use reqwest::{Method, RequestBuilder};
use url::Url;

use crate::{
    base::HostGuard,
    connectors::{error::AccountError, transport::Intent},
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
pub(super) const REQUEST_TIMEOUT: Duration = Duration::from_secs(25);
const MAX_ANSWER_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub enum Route {
    /// To addresses that the code or the operator chose.
    Direct(Direct),
    /// To addresses that an outsider named.
    Guarded(HostGuard),
}

/// A client that is made on first use, since it loads the system's certificates.
#[derive(Clone, Default)]
pub struct Direct(Arc<OnceLock<Option<reqwest::Client>>>);

impl Direct {
    pub(super) fn client(&self) -> Result<&reqwest::Client, AccountError> {
        let http = self.0.get_or_init(|| {
            reqwest::Client::builder()
                .redirect(reqwest::redirect::Policy::none())
                .connect_timeout(CONNECT_TIMEOUT)
                .timeout(REQUEST_TIMEOUT)
                .build()
                .ok()
        });
        http.as_ref().ok_or_else(AccountError::no_client)
    }
}

impl Route {
    pub fn request(&self, method: Method, url: Url) -> Result<RequestBuilder, AccountError> {
        match self {
            Self::Direct(direct) => Ok(direct.client()?.request(method, url)),
            Self::Guarded(guard) => Ok(guard.request(method, url)?),
        }
    }

    pub async fn send(&self, request: HttpRequest) -> Result<HttpResponse, AccountError> {
        let (head, body) = request.into_parts();
        let url = Url::parse(&head.uri.to_string())
            .map_err(|_| AccountError::refused(phrase!(service_bad_request)))?;
        let request = self.request(head.method, url)?.headers(head.headers).body(body);
        let response = request.send().await.map_err(|error| Intent::Read.failed(&error))?;
        let (status, headers) = (response.status(), response.headers().clone());
        let body = Intent::Read.body_within(response, MAX_ANSWER_BYTES).await?;
        let mut answer = HttpResponse::new(body);
        (*answer.status_mut(), *answer.headers_mut()) = (status, headers);
        Ok(answer)
    }
}

impl<'c> AsyncHttpClient<'c> for Route {
    type Error = AccountError;
    type Future = BoxFuture<'c, Result<HttpResponse, AccountError>>;

    fn call(&'c self, request: HttpRequest) -> Self::Future {
        Box::pin(self.send(request))
    }
}
