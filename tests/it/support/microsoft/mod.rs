//! A fake Microsoft on loopback: sign-in, and Graph's mail and calendar, rejecting what the real
//! ones reject. It keeps Graph's limits of four requests at once and 4 MB in one.

mod calendar;
mod mail;
mod oauth;
mod request;
mod search;
mod series;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use axum::{
    body::to_bytes,
    extract::{Request, State},
    http::Method,
    middleware,
    response::{IntoResponse, Response},
};
use serde_json::json;
use textaide::{
    base::config::OAuthSettings,
    connectors::microsoft::{Graph, Microsoft},
};
use tokio::{net::TcpListener, sync::Semaphore};
use url::Url;

pub use self::oauth::{CLIENT_ID, CLIENT_SECRET, SCOPES};
use self::request::{Answer, Call, Rejection, UNKNOWN_PATH};
use super::traffic::{Fault, Seen, ServiceError, Traffic, record_and_disturb, throttled};

const MAX_REQUEST_BYTES: usize = 4 << 20;

#[derive(Clone)]
pub struct FakeMicrosoft {
    pub url: Url,
    accounts: Arc<Mutex<HashMap<String, Account>>>,
    grants: Arc<Mutex<oauth::Grants>>,
    traffic: Traffic,
    turns: Arc<Semaphore>,
    crowded_out: Arc<Mutex<usize>>,
}

#[derive(Default)]
pub struct Account {
    pub mailbox: mail::Mailbox,
    pub calendar: calendar::Calendar,
    /// As with a work account that has no licence for Exchange.
    pub has_no_mailbox: bool,
}

impl ServiceError for Rejection {
    const THROTTLED: Self = Self(429, "ApplicationThrottled");
    const FAILED: Self = Self(504, "UnknownError");

    fn new(status: u16, reason: &'static str) -> Self {
        Self(status, reason)
    }
}

impl FakeMicrosoft {
    pub async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let microsoft = Self {
            url: format!("http://{}", listener.local_addr().unwrap()).parse().unwrap(),
            accounts: Arc::default(),
            grants: Arc::default(),
            traffic: Traffic::default(),
            turns: Arc::new(Semaphore::new(4)),
            crowded_out: Arc::default(),
        };
        let app = oauth::routes()
            .fallback(graph)
            .layer(middleware::from_fn_with_state(
                microsoft.traffic.clone(),
                record_and_disturb::<Rejection>,
            ))
            .with_state(microsoft.clone());
        tokio::spawn(async move { axum::serve(listener, app).await });
        microsoft
    }

    /// The settings that point the service here.
    pub fn env(&self) -> [(&'static str, String); 3] {
        [
            ("MICROSOFT_CLIENT_ID", CLIENT_ID.to_owned()),
            ("MICROSOFT_CLIENT_SECRET", CLIENT_SECRET.to_owned()),
            ("MICROSOFT_BASE_URL", self.url.to_string()),
        ]
    }

    /// The product's client for an account that has granted everything.
    pub fn graph(&self, account: &str) -> Graph {
        let settings = OAuthSettings {
            client_id: CLIENT_ID.into(),
            client_secret: CLIENT_SECRET.into(),
            base_url: Some(self.url.clone()),
        };
        Microsoft::new(&settings).unwrap().graph(self.grant(account).into())
    }

    /// Looks at or changes what an account holds, as another app would.
    pub fn with<T>(&self, account: &str, act: impl FnOnce(&mut Account) -> T) -> T {
        act(self.accounts.lock().unwrap().entry(account.to_owned()).or_default())
    }

    pub fn fail_next(&self, method: Method, path: &str, fault: Fault) {
        self.traffic.fail_next(method, path, fault);
    }

    pub fn requests(&self, method: Method, path: &str) -> Vec<Seen> {
        self.traffic.requests(method, path)
    }

    /// How many requests came while four were under way.
    pub fn crowded_out(&self) -> usize {
        *self.crowded_out.lock().unwrap()
    }

    fn answer(&self, call: &Call) -> Answer {
        let path: Vec<_> = call.path.iter().map(String::as_str).collect();
        let path = match path.as_slice() {
            ["v1.0", "me", path @ ..] => path,
            ["upload", account, id] => return self.with(account, |it| it.mailbox.upload(call, id)),
            _ => return Err(UNKNOWN_PATH),
        };
        let scope = match path {
            [] => "User.Read",
            ["sendMail"] | ["messages", _, "send"] => "Mail.Send",
            ["calendar" | "calendars" | "calendarView" | "events", ..] => "Calendars.ReadWrite",
            _ => "Mail.ReadWrite",
        };
        let address = self.authorize(&call.headers, scope)?;
        // Stricter than Graph, which would answer with ids that change.
        request::check(call.prefers(r#"IdType="ImmutableId""#), request::BAD_REQUEST)?;
        self.with(&address, |account| match scope {
            // A personal account has no `mail`.
            "User.Read" => call.one(json!({"mail": null, "userPrincipalName": address})),
            _ if account.has_no_mailbox => Err(Rejection(404, "MailboxNotEnabledForRESTAPI")),
            "Calendars.ReadWrite" => account.calendar.answer(call, &address, path),
            _ => account.mailbox.answer(call, &address, path),
        })
    }
}

async fn graph(State(microsoft): State<FakeMicrosoft>, request: Request) -> Response {
    let Ok(_turn) = microsoft.turns.try_acquire() else {
        *microsoft.crowded_out.lock().unwrap() += 1;
        return throttled::<Rejection>(1);
    };
    let (parts, body) = request.into_parts();
    let Ok(body) = to_bytes(body, MAX_REQUEST_BYTES).await else {
        return Rejection(413, "RequestEntityTooLarge").into_response();
    };
    if parts.method == Method::POST && !parts.headers.contains_key("content-length") {
        return Rejection(411, "LengthRequired").into_response();
    }
    // Lets requests that were sent together overlap.
    for _ in 0..20 {
        tokio::task::yield_now().await;
    }
    microsoft.answer(&Call::new(&microsoft.url, parts, body)).into_response()
}
