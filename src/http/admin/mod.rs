//! The admin API. Every route is behind the token.

mod local;

use axum::{
    Router,
    extract::{Request, State},
    http::{StatusCode, header::AUTHORIZATION},
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use secrecy::ExposeSecret;
use subtle::ConstantTimeEq;

use super::Shared;

pub fn routes(services: &Shared) -> Router<Shared> {
    let api = local::routes().layer(middleware::from_fn_with_state(services.clone(), authorise));
    Router::new().nest("/admin/api", api)
}

async fn authorise(State(services): State<Shared>, request: Request, next: Next) -> Response {
    let given = request.headers().get(AUTHORIZATION).map_or(&[][..], |value| value.as_bytes());
    let wanted = format!("Bearer {}", services.keys.admin_token.expose_secret());
    match given.ct_eq(wanted.as_bytes()).into() {
        true => next.run(request).await,
        false => StatusCode::UNAUTHORIZED.into_response(),
    }
}
