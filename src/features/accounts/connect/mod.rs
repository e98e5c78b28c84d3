//! The connect page. Its link is the only credential. Looking at it uses nothing up, since
//! messaging apps fetch a link to preview it, and an account is stored only once it has worked.

mod consent;
mod form;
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

use self::{
    form::FormValues,
    presets::{Pick, Preset},
    visit::Visit,
};
use crate::{
    connectors::provider,
    features::accounts::waiting_requests,
    http::{
        Shared,
        page::{PRIVATE_HEADERS, Problem},
    },
};

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/connect/{token}", get(show).post(password::submit))
        .route(&format!("/{}", provider::callback_path("{kind}")), get(consent::callback))
        .route_layer(map_response(view::explain))
        .route_layer(map_response(async |response: Response| (PRIVATE_HEADERS, response)))
}

async fn show(
    State(services): State<Shared>,
    Path(token): Path<String>,
    Query(pick): Query<Pick>,
) -> Result<Response, Problem> {
    let visit = Visit::open(&services, &token).await?;
    match (Preset::named(&pick.with), services.keyring.consent_flow(&pick.with)) {
        (Some(preset), _) => {
            let needs =
                waiting_requests::purposes(&mut *services.conn().await?, visit.link.thread).await?;
            let entry = FormValues::suiting(preset, &needs);
            view::form(visit.services, &visit.locale, preset, &entry, &[], StatusCode::OK)
        }
        (None, Some(flow)) => consent::leave(&visit, &pick.with, flow).await,
        (None, _) => view::choice(visit.services, &visit.link, &visit.locale).await,
    }
}
