//! The routes. A request is logged by its route's pattern, never its path, which may hold a token.

pub(crate) mod admin;
mod health;
mod metrics;
pub mod page;
mod webhooks;

use std::sync::Arc;

use axum::{
    Router,
    extract::{DefaultBodyLimit, MatchedPath, Request},
    middleware,
};
use tower_http::{
    catch_panic::CatchPanicLayer,
    request_id::{MakeRequestUuid, PropagateRequestIdLayer, SetRequestIdLayer},
    trace::TraceLayer,
};
use tracing::Span;

use crate::{
    engine::Services,
    features::{accounts, pages, privacy},
};

pub(crate) use health::VERSION_HEADER;

/// The largest request body in bytes, unless a route says otherwise.
pub const BODY_LIMIT: usize = 64 * 1024;
const REQUEST_ID: &str = "x-request-id";
const LONGEST_REQUEST_ID: usize = 64;

pub type Shared = Arc<Services>;

pub fn router(services: Shared) -> Router {
    let gate = admin::Gate::new(&services);
    Router::new()
        .merge(health::routes())
        .merge(pages::routes())
        .merge(accounts::routes())
        .merge(webhooks::routes().route_layer(middleware::from_fn(metrics::time_webhook)))
        .merge(privacy::routes())
        .merge(gate.protect(metrics::routes()))
        .merge(admin::routes(&gate))
        .layer(DefaultBodyLimit::max(BODY_LIMIT))
        .layer(CatchPanicLayer::new())
        .layer(TraceLayer::new_for_http().make_span_with(span))
        .layer(PropagateRequestIdLayer::x_request_id())
        .layer(SetRequestIdLayer::x_request_id(MakeRequestUuid))
        .with_state(services)
}

fn span(request: &Request) -> Span {
    let route = request.extensions().get::<MatchedPath>().map(MatchedPath::as_str);
    let id = request.headers().get(REQUEST_ID).and_then(|id| id.to_str().ok());
    // A caller may choose its own id.
    let id = id.and_then(|id| id.get(..id.len().min(LONGEST_REQUEST_ID)));
    tracing::info_span!("request", method = %request.method(), route, id)
}
