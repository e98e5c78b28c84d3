//! The local channel, which `textaide chat` talks through. Its texts take the same inbox, queue
//! and outbox as any other.

use std::time::Duration;

use axum::{
    Json,
    extract::{Path, Query, State},
    http::StatusCode,
};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep};
use utoipa::{IntoParams, ToSchema};

use crate::{
    base::{Address, Channel, PartId},
    channels::Inbound,
    engine::{
        inbox::{self, Arrival},
        outbox, people,
    },
    http::{
        Shared,
        admin::{
            bodies::LONGEST_TEXT,
            change::Operator,
            endpoint::{Endpoint, endpoints},
            problem::{ApiResult, Problem},
        },
    },
};

const LONGEST_WAIT: u64 = 30;
const LOOK_EVERY: Duration = Duration::from_millis(100);

pub fn all() -> Vec<Endpoint> {
    endpoints![send_local_text, collect_local_texts]
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct LocalText {
    /// Sending the same id again does nothing more.
    id: String,
    text: String,
}

#[derive(Serialize, ToSchema)]
struct LocalSender {
    person_id: Option<i64>,
}

/// Text Textaide as `local:{name}`
///
/// The first text makes that person.
#[utoipa::path(post, path = "/local/{name}/texts", tag = "Local channel", request_body = LocalText,
    responses((status = 202, description = "Stored", body = LocalSender)))]
async fn send_local_text(
    operator: Operator,
    Path(name): Path<String>,
    Json(text): Json<LocalText>,
) -> ApiResult<(StatusCode, Json<LocalSender>)> {
    if text.text.chars().count() > LONGEST_TEXT {
        let reason = format!("A text holds at most {LONGEST_TEXT} characters.");
        return Err(Problem::new(StatusCode::PAYLOAD_TOO_LARGE, reason));
    }
    let from = Address::new(Channel::Local, &name)?;
    let id = uuid::Uuid::new_v5(&uuid::Uuid::nil(), text.id.as_bytes());
    let inbound = Inbound::text(format!("{from}:{id}"), from, text.text);
    inbox::receive(&operator.services, &inbound, Arrival::Operator).await?;

    let person = people::owner(&mut *operator.services.conn().await?, &inbound.from).await?;
    if let Some(person) = person {
        match operator.services.lock(person).await {
            // The text itself may have been the approval of their erasure.
            Err(sqlx::Error::RowNotFound) => {}
            locked => {
                let summary = format!("Texted as {}.", inbound.from);
                operator.commit(locked?.0, Some(person), "local.text", &summary).await?;
            }
        }
    }
    Ok((StatusCode::ACCEPTED, Json(LocalSender { person_id: person.map(|person| person.0) })))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Collecting {
    /// Everything up to this cursor has been collected, and counts as delivered.
    #[param(value_type = Option<i64>)]
    after: Option<PartId>,
    /// Seconds to wait for something to collect, or for `busy` to end. At most 30.
    #[serde(default)]
    wait: u64,
}

#[derive(Serialize, ToSchema)]
struct LocalReplies {
    items: Vec<LocalReply>,
    /// The `after` of the next call.
    next: i64,
    /// Whether more is on its way.
    busy: bool,
}

#[derive(Serialize, ToSchema)]
struct LocalReply {
    id: i64,
    text: String,
}

/// Collect what was sent to `local:{name}`
#[utoipa::path(get, path = "/local/{name}/texts", tag = "Local channel", params(Collecting),
    responses((status = 200, description = "Oldest first", body = LocalReplies)))]
async fn collect_local_texts(
    State(services): State<Shared>,
    Path(name): Path<String>,
    Query(asked): Query<Collecting>,
) -> ApiResult<Json<LocalReplies>> {
    let to = &Address::new(Channel::Local, &name)?;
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
            let next = parts.last().map_or(after, |part| part.id).0;
            let items = parts.into_iter().map(|part| LocalReply { id: part.id.0, text: part.body });
            return Ok(Json(LocalReplies { items: items.collect(), next, busy }));
        }
        was_busy = busy;
        sleep(LOOK_EVERY).await;
    }
}
