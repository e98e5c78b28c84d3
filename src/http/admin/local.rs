//! The local channel, which `textaide chat` talks through. Its texts take the same inbox, queue
//! and outbox as any other.

use std::time::Duration;

use axum::{
    Json, Router,
    extract::{Path, Query, State},
    http::StatusCode,
    routing::get,
};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep};

use crate::{
    channels::Inbound,
    domain::{Address, Channel, PartId},
    http::Shared,
    inbox::{self, Arrival},
    store::outbox,
};

const LONGEST_TEXT: usize = 8000;
const LONGEST_WAIT: u64 = 30;
const LOOK_EVERY: Duration = Duration::from_millis(100);

type Rejection = (StatusCode, String);

pub fn routes() -> Router<Shared> {
    Router::new().route("/local/{name}/texts", get(collect).post(send))
}

#[derive(Deserialize)]
struct TextIn {
    /// Sending the same id again does nothing more.
    id: String,
    text: String,
}

async fn send(
    State(services): State<Shared>,
    Path(name): Path<String>,
    Json(text): Json<TextIn>,
) -> Result<StatusCode, Rejection> {
    if text.text.chars().count() > LONGEST_TEXT {
        let reason = format!("A text holds at most {LONGEST_TEXT} characters.");
        return Err((StatusCode::PAYLOAD_TOO_LARGE, reason));
    }
    let from = address(&name)?;
    let id = uuid::Uuid::new_v5(&uuid::Uuid::nil(), text.id.as_bytes());
    let inbound = Inbound::text(format!("{from}:{id}"), from, text.text);
    inbox::receive(&services, &inbound, Arrival::Operator).await.map_err(unavailable)?;
    Ok(StatusCode::ACCEPTED)
}

#[derive(Deserialize)]
struct Collecting {
    /// Everything up to this cursor has been collected.
    after: Option<PartId>,
    /// Seconds to wait for something to collect, or for `busy` to end.
    #[serde(default)]
    wait: u64,
}

#[derive(Serialize)]
struct TextsOut {
    items: Vec<TextOut>,
    next: PartId,
    /// Whether more is on its way.
    busy: bool,
}

#[derive(Serialize)]
struct TextOut {
    id: PartId,
    text: String,
}

async fn collect(
    State(services): State<Shared>,
    Path(name): Path<String>,
    Query(collecting): Query<Collecting>,
) -> Result<Json<TextsOut>, Rejection> {
    waited_for(&services, &address(&name)?, collecting).await.map(Json).map_err(unavailable)
}

async fn waited_for(
    services: &Shared,
    to: &Address,
    asked: Collecting,
) -> anyhow::Result<TextsOut> {
    let after = asked.after.unwrap_or(PartId(0));
    outbox::mark_collected(&mut *services.conn().await?, to, after).await?;
    let until = Instant::now() + Duration::from_secs(asked.wait.min(LONGEST_WAIT));
    let mut was_busy = false;
    loop {
        let mut conn = services.conn().await?;
        // In this order, so that "not busy" is never said ahead of a reply.
        let busy = outbox::is_awaited(&mut conn, to).await?;
        let parts = outbox::uncollected(&mut conn, to).await?;
        drop(conn);
        if !parts.is_empty() || (was_busy && !busy) || Instant::now() >= until {
            let next = parts.last().map_or(after, |part| part.id);
            let items = parts.into_iter().map(|part| TextOut { id: part.id, text: part.body });
            return Ok(TextsOut { items: items.collect(), next, busy });
        }
        was_busy = busy;
        sleep(LOOK_EVERY).await;
    }
}

fn address(name: &str) -> Result<Address, Rejection> {
    Address::new(Channel::Local, name).map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))
}

fn unavailable(error: anyhow::Error) -> Rejection {
    tracing::error!("the local channel failed: {error:#}");
    (StatusCode::SERVICE_UNAVAILABLE, "The database is not answering.".into())
}
