//! Puts all routes together. A request is logged by its route's pattern, never by its path, which
//! may hold a token.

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

use super::{BODY_LIMIT, REQUEST_ID, Shared, admin, health, metrics, webhooks};

const LONGEST_REQUEST_ID: usize = 64;

pub fn router(services: Shared) -> Router {
    let gate = admin::Gate::new(&services);
    let of_features = services.site().routes.iter().map(|routes| routes());
    of_features
        .fold(health::routes(), Router::merge)
        .merge(webhooks::routes().route_layer(middleware::from_fn(metrics::time_webhook)))
        .merge(gate.protect(metrics::routes()))
        .merge(admin::routes(&gate, services.site()))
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
