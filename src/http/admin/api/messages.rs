//! Messages, whether they arrived, and sending one.

use axum::{
    Json,
    extract::{Path, Query},
    http::StatusCode,
    response::Response,
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    base::{MessageKind, Text},
    engine::{
        conversation::NewMessage,
        outbox,
        tool::{bounded, quote},
    },
    http::admin::{
        bodies::LONGEST_TEXT,
        change::Operator,
        endpoint::{Endpoint, endpoints},
        idempotency::Idempotency,
        paging::{Listed, Page, Paging},
        problem::{ApiResult, Problem},
        rows::{
            Message,
            messages::{self, Filter},
            scan,
        },
        search::Scan,
        snapshot::Snapshot,
    },
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_messages, get_message, send_message, resend_message]
}

/// List or search messages
#[utoipa::path(get, path = "/messages", tag = "Conversations", params(Filter, Paging),
    responses((status = 200, description = "Newest first", body = Page<Message>)))]
async fn list_messages(
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<Message> {
    let window = paging.window()?;
    let (rows, stopped) = match Scan::of(&mut tx, filter.q.as_deref()).await? {
        Some(wanted) => scan::matches(&mut tx, &filter, &wanted, window).await?,
        None => (messages::list(&mut tx, &filter, window).await?, None),
    };
    Ok(Json(paging.page(rows, |message| message.id).0.continued(stopped)))
}

/// Get a message, and whether it arrived
#[utoipa::path(get, path = "/messages/{id}", tag = "Conversations",
    responses((status = 200, description = "The message", body = Message)))]
async fn get_message(Path(id): Path<i64>, Snapshot(mut tx): Snapshot) -> ApiResult<Json<Message>> {
    Ok(Json(messages::get(&mut tx, id).await?))
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Outgoing {
    /// Sent word for word.
    #[schema(min_length = 1, max_length = 8000)]
    text: String,
    /// One of theirs. Left out: the one that they last texted from.
    address: Option<String>,
    /// Set this if outsiders wrote any of the text. Its links are then made unclickable, and no
    /// model takes orders from it.
    #[serde(default)]
    untrusted: bool,
}

/// Send a text to a person
///
/// No model is involved. It joins their main thread.
#[utoipa::path(post, path = "/people/{id}/messages", tag = "Conversations", params(Idempotency),
    request_body = Outgoing, responses((status = 202, description = "Queued", body = Message)))]
async fn send_message(
    operator: Operator,
    Path(id): Path<i64>,
    key: Idempotency,
    Json(outgoing): Json<Outgoing>,
) -> ApiResult<Response> {
    let once = key.of("message.send", &outgoing, StatusCode::ACCEPTED);
    let mut change = operator.change(id).await?;
    if let Some(reply) = once.replay(&mut change).await? {
        return Ok(reply);
    }
    let address = change.address(outgoing.address.as_deref()).await?;
    change.ensure_reachable(&address).await?;
    let body = quote(&bounded("text", &outgoing.text, LONGEST_TEXT)?);
    let message = NewMessage {
        person: change.person.id,
        thread: change.thread,
        run: None,
        kind: MessageKind::Notice,
        address: &address,
        text: &operator.services.harmless(Text::marked(body, outgoing.untrusted)),
        sent_at: operator.services.clock.now(),
    };
    outbox::post(&mut change.tx, &message).await?;
    let sent = messages::newest(&mut change.tx, change.person.id).await?;
    once.commit(change, &format!("Queued message {} to {address}.", sent.id), sent).await
}

/// Send the lost parts of a message again
#[utoipa::path(post, path = "/messages/{id}/resend", tag = "Conversations",
    responses((status = 202, description = "Queued", body = Message)))]
async fn resend_message(
    operator: Operator,
    Path(id): Path<i64>,
) -> ApiResult<(StatusCode, Json<Message>)> {
    let person = messages::get(&mut *operator.services.conn().await?, id).await?.person_id;
    let mut change = operator.change(person).await?;
    let lost = messages::lost_parts(&mut change.tx, id).await?;
    if lost.is_empty() {
        return Err(Problem::conflict("No part of this message was lost."));
    }
    for part in lost {
        if let Some(failed) = outbox::delivery::find(&mut change.tx, part).await? {
            change.ensure_reachable(&failed.to).await?;
        }
        outbox::send_again(&mut change.tx, part).await?;
    }
    let message = messages::get(&mut change.tx, id).await?;
    change.commit("message.resend", &format!("Queued message {id} again.")).await?;
    Ok((StatusCode::ACCEPTED, Json(message)))
}
