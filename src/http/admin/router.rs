//! Puts the admin API and the console together, behind the gate.

use axum::{
    Router,
    http::StatusCode,
    middleware,
    response::Response,
    routing::{any, get},
};

use super::{API_ROOT, console, gate::Gate, openapi, problem, unknown};
use crate::http::{Shared, page::PRIVATE_HEADERS, site::Site};

pub fn routes(gate: &Gate, site: &Site) -> Router<Shared> {
    let endpoints = site.endpoints().fold(Router::new(), |all, it| it.route(all));
    let takes_nothing = middleware::from_fn_with_state(unknown::Known::of(None), unknown::refuse);
    let api = Router::new()
        .nest(API_ROOT, endpoints)
        .route(&format!("{API_ROOT}/openapi.json"), get(openapi::serve).route_layer(takes_nothing))
        // Inside the gate, so that a stranger cannot tell which routes exist.
        .route(&format!("{API_ROOT}/{{*unknown}}"), any(async || StatusCode::NOT_FOUND))
        .layer(middleware::map_response(problem::from_rejection));
    let private = middleware::map_response(async |reply: Response| (PRIVATE_HEADERS, reply));
    gate.protect(api).merge(console::routes()).route_layer(private)
}
