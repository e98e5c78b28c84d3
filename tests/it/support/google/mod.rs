//! A fake Google on loopback: OAuth, Gmail and Calendar, rejecting what the real ones reject.

pub mod calendar;
pub mod gmail;
mod gmail_search;
pub mod oauth;

use std::sync::{Arc, Mutex};

use axum::{
    Json, Router,
    http::{Method, StatusCode, Uri},
    middleware,
    response::{IntoResponse, Response},
};
use serde_json::json;
use textaide::{
    base::config::OAuthSettings,
    connectors::google::{Google, Permission, Session},
};
use tokio::net::TcpListener;
use url::Url;

pub use super::traffic::Fault;
use super::traffic::{Seen, ServiceError, Traffic, record_and_disturb};

pub const CLIENT_ID: &str = "textaide.apps.googleusercontent.example";
pub const CLIENT_SECRET: &str = "fake-client-secret";

/// Query parameters that every Google API takes.
const STANDARD_PARAMETERS: [&str; 4] = ["alt", "fields", "prettyPrint", "quotaUser"];

#[derive(Clone)]
pub struct FakeGoogle {
    pub url: Url,
    pub calendars: Arc<Mutex<calendar::Calendars>>,
    mails: Arc<Mutex<Vec<gmail::Mail>>>,
    grants: Arc<Mutex<oauth::Grants>>,
    traffic: Traffic,
}

/// An error in Google's format: a status and its `reason`.
#[derive(Debug)]
pub struct Rejection(pub u16, pub &'static str);

impl IntoResponse for Rejection {
    fn into_response(self) -> Response {
        let Self(code, reason) = self;
        let message = "Words of Google's own, which no person should see";
        let errors = [json!({"domain": "global", "reason": reason, "message": message})];
        let body = json!({"error": {"code": code, "message": message, "errors": errors}});
        (StatusCode::from_u16(code).unwrap(), Json(body)).into_response()
    }
}

impl ServiceError for Rejection {
    const THROTTLED: Self = Self(429, "rateLimitExceeded");
    const FAILED: Self = Self(500, "backendError");

    fn new(status: u16, reason: &'static str) -> Self {
        Self(status, reason)
    }
}

impl FakeGoogle {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let google = Self {
            url: format!("http://{}", listener.local_addr().unwrap()).parse().unwrap(),
            calendars: Arc::default(),
            mails: Arc::default(),
            grants: Arc::default(),
            traffic: Traffic::default(),
        };
        let app = Router::new()
            .merge(oauth::routes())
            .merge(gmail::routes())
            .merge(calendar::routes())
            .fallback(async || Rejection(404, "notFound"))
            .layer(middleware::from_fn_with_state(
                google.traffic.clone(),
                record_and_disturb::<Rejection>,
            ))
            .with_state(google.clone());
        tokio::spawn(async move { axum::serve(listener, app).await });
        google
    }

    /// The settings that point the service here.
    pub fn env(&self) -> [(&'static str, String); 3] {
        [
            ("GOOGLE_CLIENT_ID", CLIENT_ID.to_owned()),
            ("GOOGLE_CLIENT_SECRET", CLIENT_SECRET.to_owned()),
            ("GOOGLE_BASE_URL", self.url.to_string()),
        ]
    }

    /// The product's client, pointed here.
    pub fn client(&self) -> Google {
        Google::new(&OAuthSettings {
            client_id: CLIENT_ID.into(),
            client_secret: CLIENT_SECRET.into(),
            base_url: Some(self.url.clone()),
        })
        .unwrap()
    }

    /// The product's session for an account that has granted everything.
    pub fn session(&self, account: &str) -> Session {
        self.client().session(self.grant(account, &Permission::ALL).into())
    }

    pub fn fail_next(&self, method: Method, path: &str, fault: Fault) {
        self.traffic.fail_next(method, path, fault);
    }

    pub fn requests(&self, method: Method, path: &str) -> Vec<Seen> {
        self.traffic.requests(method, path)
    }
}

/// Rejects a query parameter that the method's description does not list.
pub fn check_parameters(uri: &Uri, known: &[&str]) -> Result<(), Rejection> {
    let mut given = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
    let is_known = |name: &str| known.contains(&name) || STANDARD_PARAMETERS.contains(&name);
    if given.all(|(name, _)| is_known(&name)) {
        Ok(())
    } else {
        Err(Rejection(400, "invalidParameter"))
    }
}
