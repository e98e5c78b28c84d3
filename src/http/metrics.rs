//! `/metrics`, and the timing of webhooks.

use std::time::Instant;

use axum::{
    Router,
    extract::{MatchedPath, Request, State},
    http::{StatusCode, header::CONTENT_TYPE},
    middleware::Next,
    response::{IntoResponse, Response},
    routing::get,
};

use super::Shared;
use crate::{base::telemetry, db::queue::jobs, engine::budget::usage};

pub fn routes() -> Router<Shared> {
    Router::new().route("/metrics", get(scrape))
}

pub async fn time_webhook(route: MatchedPath, request: Request, next: Next) -> Response {
    let started = Instant::now();
    let response = next.run(request).await;
    telemetry::webhook_answered(route.as_str(), response.status().as_u16(), started.elapsed());
    response
}

async fn scrape(State(services): State<Shared>) -> Response {
    match render(&services).await {
        Ok(text) => ([(CONTENT_TYPE, "text/plain; version=0.0.4")], text).into_response(),
        Err(error) => {
            tracing::warn!("cannot read the metrics: {error}");
            (StatusCode::SERVICE_UNAVAILABLE, "the database is not answering\n").into_response()
        }
    }
}

async fn render(services: &Shared) -> sqlx::Result<String> {
    let mut conn = services.conn().await?;
    let (depth, age) = jobs::depth_and_age(&mut conn).await?;
    let spent = usage::total(&mut conn, services.clock.now().date_naive()).await?;
    Ok(telemetry::render(depth, age, spent))
}
