//! A poor connection between a browser and the service, on loopback. Only changes suffer from it.

use std::{
    future::pending,
    io,
    sync::{Arc, Mutex},
};

use axum::{
    Router,
    body::{Body, to_bytes},
    extract::{Request, State},
    http::Method,
    response::Response,
};
use tokio_util::task::AbortOnDropHandle;

use super::{World, serve, until};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Line {
    Good,
    /// Requests hang, and never reach the service.
    Stalls,
    /// Requests fail before they reach the service.
    Drops,
    /// The service gets each request, and the browser no answer.
    LosesAnswers,
}

struct Shared {
    service: String,
    http: reqwest::Client,
    /// How the line is, and how many changes have met it so.
    line: Mutex<(Line, usize)>,
}

pub struct Proxy {
    url: String,
    shared: Arc<Shared>,
    _server: AbortOnDropHandle<()>,
}

impl Proxy {
    pub async fn before(world: &World) -> Self {
        let line = Mutex::new((Line::Good, 0));
        let shared = Arc::new(Shared { service: world.url(""), http: world.http.clone(), line });
        let (url, server) = serve(Router::new().fallback(pass_on).with_state(shared.clone())).await;
        Self { url, shared, _server: server }
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.url)
    }

    pub fn set(&self, line: Line) {
        *self.shared.line.lock().unwrap() = (line, 0);
    }

    /// Waits until this many changes have met the line as it now is.
    pub async fn has_met(&self, count: usize) {
        until("the browser has tried", async || self.shared.line.lock().unwrap().1 >= count).await;
    }
}

async fn pass_on(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    let (head, body) = request.into_parts();
    let line = if head.method == Method::GET {
        Line::Good
    } else {
        let mut line = shared.line.lock().unwrap();
        line.1 += 1;
        line.0
    };
    let broken = || {
        let reset = async { Err::<Vec<u8>, _>(io::Error::from(io::ErrorKind::ConnectionReset)) };
        Response::new(Body::from_stream(futures::stream::once(reset)))
    };
    match line {
        Line::Stalls => return pending().await,
        Line::Drops => return broken(),
        Line::Good | Line::LosesAnswers => {}
    }
    let Ok(body) = to_bytes(body, usize::MAX).await else { return broken() };
    let onward = shared.http.request(head.method, format!("{}{}", shared.service, head.uri));
    match onward.headers(head.headers).body(body).send().await {
        Ok(answer) if line == Line::Good => axum::http::Response::from(answer).map(Body::new),
        _ => broken(),
    }
}
