//! An extractor for a form that Twilio has signed. There is no way to turn the check off.

use axum::{
    body::Bytes,
    extract::{FromRequest, Request},
    http::{HeaderMap, StatusCode, Uri, header::HOST},
    response::{IntoResponse, Response},
};
use secrecy::ExposeSecret;

use crate::{
    channels::twilio::{self, Form},
    http::Shared,
};

pub struct Signed(pub Form);

impl FromRequest<Shared> for Signed {
    type Rejection = Response;

    async fn from_request(request: Request, services: &Shared) -> Result<Self, Response> {
        let forbidden = || (StatusCode::FORBIDDEN, "wrong signature\n").into_response();
        let url = signed_url(services, request.uri(), request.headers());
        let signature = header(request.headers(), "x-twilio-signature").map(str::to_owned);
        let body = Bytes::from_request(request, &()).await.map_err(IntoResponse::into_response)?;
        let form = Form::parse(&body)
            .map_err(|error| (StatusCode::BAD_REQUEST, format!("{error}\n")).into_response())?;

        let Some(settings) = &services.config.twilio else {
            tracing::warn!("refused a Twilio webhook, since TWILIO_AUTH_TOKEN is not set");
            return Err(forbidden());
        };
        let token = settings.auth_token.expose_secret();
        if !signature.is_some_and(|signature| twilio::verify(token, &url, &form, &signature)) {
            tracing::warn!(url, "wrong Twilio signature: check PUBLIC_URL and TWILIO_AUTH_TOKEN");
            return Err(forbidden());
        }
        Ok(Self(form))
    }
}

/// The URL that Twilio called. Behind a proxy that is not the one that reached us.
fn signed_url(services: &Shared, uri: &Uri, headers: &HeaderMap) -> String {
    let path = uri.path_and_query().map_or("", |path| path.as_str().trim_start_matches('/'));
    let host = header(headers, "x-forwarded-host").or(header(headers, HOST.as_str()));
    match host {
        Some(host) if services.config.public_url.is_none() => {
            let scheme = header(headers, "x-forwarded-proto").unwrap_or("http");
            format!("{scheme}://{host}/{path}")
        }
        _ => services.link(path),
    }
}

/// The first value of a header, as each proxy on the way may add its own.
fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()?.split(',').next().map(str::trim)
}
