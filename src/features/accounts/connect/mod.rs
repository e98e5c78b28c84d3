//! The connect page. Its link is the only credential. Looking at it uses nothing up, since
//! messaging apps fetch a link to preview it, and an account is stored only once it has worked.

mod form;
mod google;
mod password;
mod presets;
mod view;
mod visit;

use axum::{
    Router,
    extract::{Path, Query, State},
    http::StatusCode,
    middleware::map_response,
    response::Response,
    routing::get,
};
use serde::Deserialize;

use self::{
    form::Entry,
    presets::Preset,
    visit::{Problem, Visit},
};
use crate::{
    connectors::google::CALLBACK,
    http::{Shared, page::PRIVATE_HEADERS},
};

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/connect/{token}", get(show).post(password::submit))
        .route(&format!("/{CALLBACK}"), get(google::callback))
        .route_layer(map_response(async |response: Response| (PRIVATE_HEADERS, response)))
}

/// The provider that was picked. As a query, it keeps the page's own links relative.
#[derive(Deserialize)]
struct Pick {
    #[serde(default)]
    with: String,
}

async fn show(
    State(services): State<Shared>,
    Path(token): Path<String>,
    Query(pick): Query<Pick>,
) -> Result<Response, Problem> {
    let visit = Visit::open(&services, &token).await?;
    match (Preset::named(&pick.with), &services.keyring.google) {
        (Some(preset), _) => view::form(&visit, preset, &Entry::from(preset), &[], StatusCode::OK),
        (None, Some(client)) if pick.with == "google" => google::leave(&visit, client).await,
        (None, _) => view::choice(&visit).await,
    }
}
