//! The admin API and the console that uses it. All data is behind the [`Gate`], every error is a
//! problem document, and every change commits together with its entry in the audit log.

mod api;
mod change;
mod console;
mod counting;
mod gate;
mod guesses;
mod idempotency;
mod openapi;
mod paging;
mod problem;
mod session;
mod timeline;

use axum::{Router, http::StatusCode, middleware, response::Response, routing::any};
pub use counting::keep_counting;
pub use gate::Gate;

use super::Shared;
use crate::pages::PRIVATE_HEADERS;

pub fn routes(gate: &Gate) -> Router<Shared> {
    let api = openapi::with_document(api::routes())
        // Inside the gate, so that a stranger cannot tell which routes exist.
        .route("/admin/api/{*unknown}", any(async || StatusCode::NOT_FOUND))
        .layer(middleware::map_response(problem::from_rejection));
    let private = middleware::map_response(async |reply: Response| (PRIVATE_HEADERS, reply));
    gate.protect(api).merge(console::routes()).route_layer(private)
}
