//! The admin API and the console that uses it. All data is behind the [`Gate`], every error is a
//! problem document, and every change commits together with its entry in the audit log.

mod api;
mod bodies;
mod change;
mod console;
mod endpoint;
mod gate;
mod guesses;
mod idempotency;
mod openapi;
mod paging;
mod problem;
pub mod rows;
mod session;
mod snapshot;
mod timeline;
mod unknown;

use axum::{
    Router,
    http::StatusCode,
    middleware,
    response::Response,
    routing::{any, get},
};

use crate::http::{Shared, page::PRIVATE_HEADERS};

pub use bodies::Done;
pub use change::{Change, Operator};
pub use endpoint::Endpoint;
pub(crate) use endpoint::endpoints;
pub use gate::Gate;
pub use idempotency::Idempotency;
pub use paging::{Listed, Page, Paging, Window};
pub use problem::{ApiResult, Problem};
pub use snapshot::Snapshot;

const API_ROOT: &str = "/admin/api";

pub fn routes(gate: &Gate) -> Router<Shared> {
    let endpoints = api::all().into_iter().fold(Router::new(), |all, it| it.route(all));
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
