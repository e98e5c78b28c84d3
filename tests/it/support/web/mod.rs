//! The web on loopback: SearXNG, Brave, Open-Meteo, and any pages that a test publishes.

mod open_meteo;
mod pdf;

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
};

use axum::{
    Json, Router,
    extract::{Query, State},
    http::{HeaderMap, HeaderName, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};
use tokio_util::task::AbortOnDropHandle;

pub use self::pdf::{pdf, pdf_with};
use super::serve;

pub const BRAVE_KEY: &str = "BSA-fake-key";

type Fields = HashMap<String, String>;
/// A status, headers and a body.
type Page = (u16, Vec<(&'static str, String)>, Vec<u8>);

pub struct FakeWeb {
    url: String,
    state: Arc<Mutex<WebState>>,
    _server: AbortOnDropHandle<()>,
}

#[derive(Default)]
pub struct WebState {
    pages: HashMap<String, Page>,
    /// What every search finds: each a title, an address and some text.
    pub hits: Vec<[String; 3]>,
    /// Whether the search engines and the weather service are failing.
    pub is_down: bool,
    /// As a new SearXNG is.
    pub has_json_off: bool,
    /// How many days the weather service is past its first.
    pub days_passed: i64,
    pub requests: Vec<(Uri, HeaderMap)>,
}

impl FakeWeb {
    pub async fn start() -> Self {
        let state = Arc::default();
        let (url, server) =
            serve(Router::new().fallback(answer).with_state(Arc::clone(&state))).await;
        Self { url, state, _server: server }
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.url)
    }

    pub fn state(&self) -> MutexGuard<'_, WebState> {
        self.state.lock().unwrap()
    }

    /// Publishes an HTML page, and returns its address.
    pub fn page(&self, path: &str, html: &str) -> String {
        self.publish(path, 200, &[("content-type", "text/html")], html)
    }

    pub fn publish(
        &self,
        path: &str,
        status: u16,
        headers: &[(&'static str, &str)],
        body: impl AsRef<[u8]>,
    ) -> String {
        let headers = headers.iter().map(|&(name, value)| (name, value.to_owned())).collect();
        self.state().pages.insert(path.into(), (status, headers, body.as_ref().into()));
        self.url(path)
    }

    /// The path and query of each request whose path starts so.
    pub fn visits(&self, start: &str) -> Vec<String> {
        let state = self.state();
        let all = state.requests.iter().map(|(uri, _)| uri.to_string());
        all.filter(|uri| uri.starts_with(start)).collect()
    }
}

async fn answer(
    State(state): State<Arc<Mutex<WebState>>>,
    Query(fields): Query<Fields>,
    uri: Uri,
    headers: HeaderMap,
) -> Response {
    let mut state = state.lock().unwrap();
    state.requests.push((uri.clone(), headers.clone()));
    let (status, answer) = match uri.path() {
        "/search" => searxng(&state, &fields),
        "/res/v1/web/search" => brave(&state, &fields, &headers),
        "/v1/search" | "/v1/forecast" if state.is_down => (503, Value::Null),
        "/v1/search" => open_meteo::places(&fields),
        "/v1/forecast" => open_meteo::forecast(&fields, state.days_passed),
        path => {
            let (status, headers, body) =
                state.pages.get(path).cloned().unwrap_or((404, vec![], vec![]));
            let header = |(name, value): (_, String)| {
                (HeaderName::from_static(name), value.parse().unwrap())
            };
            let headers: HeaderMap = headers.into_iter().map(header).collect();
            return (StatusCode::from_u16(status).unwrap(), headers, body).into_response();
        }
    };
    (StatusCode::from_u16(status).unwrap(), Json(answer)).into_response()
}

fn searxng(state: &WebState, fields: &Fields) -> (u16, Value) {
    let Some(query) = fields.get("q") else { return (400, json!({"error": "No query"})) };
    if state.has_json_off || fields.get("format").is_none_or(|format| format != "json") {
        return (403, Value::Null);
    }
    if query.split(' ').any(|word| word.starts_with("!!")) {
        return (302, Value::Null);
    }
    if state.is_down {
        return (200, json!({"results": [], "unresponsive_engines": [["google", "timeout"]]}));
    }
    let results = (state.hits.iter())
        .map(|[title, url, text]| json!({"title": title, "url": url, "content": text, "publishedDate": null}));
    (200, json!({"results": results.collect::<Value>(), "unresponsive_engines": []}))
}

fn brave(state: &WebState, fields: &Fields, headers: &HeaderMap) -> (u16, Value) {
    let refusal = |status, code| (status, json!({"error": {"code": code, "detail": "Refused."}}));
    let fits = |query: &String| {
        (1..=400).contains(&query.chars().count()) && query.split(' ').count() <= 50
    };
    let is_count = |count: &String| count.parse().is_ok_and(|count: u8| (1..=20).contains(&count));
    if headers.get("x-subscription-token").is_none_or(|key| key != BRAVE_KEY) {
        return refusal(422, "SUBSCRIPTION_TOKEN_INVALID");
    }
    if !fields.get("q").is_some_and(fits) || !fields.get("count").is_none_or(is_count) {
        return refusal(422, "VALIDATION");
    }
    let results = state
        .hits
        .iter()
        .map(|[title, url, text]| json!({"title": title, "url": url, "description": text}));
    match (state.is_down, state.hits.is_empty()) {
        (true, _) => refusal(429, "RATE_LIMITED"),
        (_, true) => (200, json!({"type": "search"})),
        _ => (200, json!({"type": "search", "web": {"results": results.collect::<Value>()}})),
    }
}
