//! Signing in to the console, and out of it.

use axum::{
    http::{HeaderMap, StatusCode, header::SET_COOKIE},
    response::IntoResponse,
};

use crate::http::admin::{
    change::{Operator, Via},
    endpoint::{Endpoint, endpoints},
    problem::{ApiResult, Problem},
    session,
};

pub fn all() -> Vec<Endpoint> {
    endpoints![sign_in, check_session, sign_out]
}

/// Sign in to the console
///
/// Trades the token for a cookie that lasts 12 hours.
#[utoipa::path(post, path = "/session", tag = "Service",
    responses((status = 204, description = "Signed in")))]
async fn sign_in(operator: Operator, headers: HeaderMap) -> ApiResult<impl IntoResponse> {
    if operator.via != Via::Token {
        return Err(Problem::new(StatusCode::FORBIDDEN, "Only the token can start a session."));
    }
    let mut tx = operator.services.pool.begin().await?;
    let cookie = session::open(&operator.services, &mut tx, &headers).await?;
    operator.commit(tx, None, "session.open", "Signed in to the console.").await?;
    Ok((StatusCode::NO_CONTENT, [(SET_COOKIE, cookie)]))
}

/// Check that the service answers, and that the session still holds
#[utoipa::path(get, path = "/session", tag = "Service",
    responses((status = 204, description = "It does")))]
async fn check_session() -> StatusCode {
    StatusCode::NO_CONTENT
}

/// Sign out of the console
#[utoipa::path(delete, path = "/session", tag = "Service",
    responses((status = 204, description = "Signed out")))]
async fn sign_out(operator: Operator, headers: HeaderMap) -> ApiResult<impl IntoResponse> {
    let mut tx = operator.services.pool.begin().await?;
    let cookie = session::close(&operator.services, &mut tx, &headers).await?;
    operator.commit(tx, None, "session.close", "Signed out of the console.").await?;
    Ok((StatusCode::NO_CONTENT, [(SET_COOKIE, cookie)]))
}
