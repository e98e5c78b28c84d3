//! Records the requests to a fake Google or Microsoft, and disturbs those that a test names.

use std::sync::{Arc, Mutex};

use axum::{
    body::{Body, to_bytes},
    extract::{Request, State},
    http::{Method, Uri},
    middleware::Next,
    response::{IntoResponse, Response},
};

#[derive(Clone, Default)]
pub struct Traffic {
    seen: Arc<Mutex<Vec<Seen>>>,
    faults: Arc<Mutex<Vec<Planned>>>,
}

/// A method, part of a path, and what befalls the next such request.
type Planned = (Method, String, Fault);

#[derive(Debug, Clone)]
pub struct Seen {
    pub method: Method,
    pub uri: Uri,
    pub body: String,
}

#[derive(Debug, Clone, Copy)]
pub enum Fault {
    /// Answers with this status and reason, having done nothing.
    Reject(u16, &'static str),
    /// Answers 429 with a `Retry-After` of this many seconds, having done nothing.
    RetryAfter(u32),
    /// Does what was asked, then answers with a server error.
    FailAfter,
    /// Does nothing and never answers.
    Hang,
    /// Does what was asked and never answers.
    HangAfter,
}

/// A service's own format for errors.
pub trait ServiceError: IntoResponse {
    const THROTTLED: Self;
    const FAILED: Self;

    fn new(status: u16, reason: &'static str) -> Self;
}

impl Traffic {
    /// Disturbs the next request with this method whose path contains `path`. Faults queue up.
    pub fn fail_next(&self, method: Method, path: &str, fault: Fault) {
        self.faults.lock().unwrap().push((method, path.to_owned(), fault));
    }

    /// Every request so far with this method whose path contains `path`.
    pub fn requests(&self, method: Method, path: &str) -> Vec<Seen> {
        let matches = |seen: &&Seen| seen.is(&method, path);
        self.seen.lock().unwrap().iter().filter(matches).cloned().collect()
    }

    /// Gives the fault that is due for the request.
    fn record(&self, seen: Seen) -> Option<Fault> {
        let mut faults = self.faults.lock().unwrap();
        let due = faults.iter().position(|(method, path, _)| seen.is(method, path));
        self.seen.lock().unwrap().push(seen);
        due.map(|index| faults.remove(index).2)
    }
}

impl Seen {
    fn is(&self, method: &Method, path: &str) -> bool {
        self.method == *method && self.uri.path().contains(path)
    }
}

pub fn throttled<E: ServiceError>(seconds: u32) -> Response {
    ([("retry-after", seconds.to_string())], E::THROTTLED).into_response()
}

pub async fn record_and_disturb<E: ServiceError>(
    State(traffic): State<Traffic>,
    request: Request,
    next: Next,
) -> Response {
    let (parts, body) = request.into_parts();
    let body = to_bytes(body, usize::MAX).await.unwrap_or_default();
    let (method, uri) = (parts.method.clone(), parts.uri.clone());
    let fault =
        traffic.record(Seen { method, uri, body: String::from_utf8_lossy(&body).into_owned() });
    let serve = next.run(Request::from_parts(parts, Body::from(body)));
    match fault {
        None => serve.await,
        Some(Fault::Reject(status, reason)) => E::new(status, reason).into_response(),
        Some(Fault::RetryAfter(seconds)) => throttled::<E>(seconds),
        Some(Fault::Hang) => std::future::pending().await,
        Some(Fault::FailAfter) => {
            serve.await;
            E::FAILED.into_response()
        }
        Some(Fault::HangAfter) => {
            serve.await;
            std::future::pending().await
        }
    }
}
