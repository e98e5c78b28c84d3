//! Runs: what they did, and starting, retrying or stopping one.

use axum::{
    Json,
    extract::{Path, Query},
    http::StatusCode,
    response::Response,
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use crate::{
    base::{MessageKind, RunKind, Text},
    engine::{self, conversation::NewMessage, inbox, outbox, run, tool::bounded},
    http::admin::{
        bodies::LONGEST_TEXT,
        change::{Change, Operator},
        endpoint::{Endpoint, endpoints},
        idempotency::Idempotency,
        paging::{Listed, Page, Paging},
        problem::{ApiResult, Problem},
        rows::{
            Run,
            attempts::{self, CallAttempts},
            runs::{self, Filter},
            trace,
        },
        snapshot::Snapshot,
        timeline::{self, Timeline},
    },
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_runs, get_run, get_model_call, submit_request, retry_run, cancel_run]
}

/// List runs with their steps
#[utoipa::path(get, path = "/runs", tag = "Runs", params(Filter, Paging),
    responses((status = 200, description = "Newest first", body = Page<Run>)))]
async fn list_runs(
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<Run> {
    Ok(paging.page(runs::list(&mut tx, &filter, paging.window()?).await?, |run| run.id))
}

/// Get a run with its plan, model calls, tool calls, receipts and messages
#[utoipa::path(get, path = "/runs/{id}", tag = "Runs",
    responses((status = 200, description = "The run", body = Timeline)))]
async fn get_run(Path(id): Path<Uuid>, Snapshot(mut tx): Snapshot) -> ApiResult<Json<Timeline>> {
    Ok(Json(timeline::of_run(&mut tx, id).await?))
}

/// Get what one of a run's model calls sent, what came back, and why it failed
#[utoipa::path(get, path = "/runs/{id}/calls/{call}", tag = "Runs",
    responses((status = 200, description = "Its requests", body = CallAttempts)))]
async fn get_model_call(
    Path((id, call)): Path<(Uuid, i64)>,
    Snapshot(mut tx): Snapshot,
) -> ApiResult<Json<CallAttempts>> {
    Ok(Json(attempts::of_call(&mut tx, id, call).await?))
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Request {
    /// Trusted as the person's own words, so it must hold nothing that outsiders wrote.
    #[schema(min_length = 1, max_length = 8000)]
    text: String,
    /// One of theirs, for the answer. Left out: the one that they last texted from.
    address: Option<String>,
}

/// Submit a request on a person's behalf
///
/// It is handled as if they had texted it, and they get the answer. Get the run to see it too.
#[utoipa::path(post, path = "/people/{id}/requests", tag = "Runs", params(Idempotency),
    request_body = Request, responses((status = 202, description = "Queued", body = Run)))]
async fn submit_request(
    operator: Operator,
    Path(id): Path<i64>,
    key: Idempotency,
    Json(request): Json<Request>,
) -> ApiResult<Response> {
    let once = key.of("run.submit", &request, StatusCode::ACCEPTED);
    let mut change = operator.change(id).await?;
    if let Some(reply) = once.replay(&mut change).await? {
        return Ok(reply);
    }
    let address = change.address(request.address.as_deref()).await?;
    change.ensure_reachable(&address).await?;
    let text = bounded("text", &request.text, LONGEST_TEXT)?;
    let id = inbox::submit(&mut change.scope(), address, &text).await?;
    let run = runs::get(&mut change.tx, id.0).await?;
    once.commit(change, &format!("Submitted run {id}."), run).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Retrying {
    /// Retry although the run changed something, which may then be done twice.
    #[serde(default)]
    force: bool,
}

/// Retry a run that failed or was cancelled
///
/// A new run takes the same request from the start. Each run is retried at most once.
#[utoipa::path(post, path = "/runs/{id}/retry", tag = "Runs", params(Retrying),
    responses((status = 202, description = "The new run", body = Run)))]
async fn retry_run(
    operator: Operator,
    Path(id): Path<Uuid>,
    Query(retrying): Query<Retrying>,
) -> ApiResult<(StatusCode, Json<Run>)> {
    let mut change = change_of(&operator, id).await?;
    let retry = runs::mark_retried(&mut change.tx, id, Uuid::now_v7().into()).await?;
    let retry = retry.ok_or_else(|| {
        Problem::conflict("Only a run that failed or was cancelled can be retried, and only once.")
    })?;
    change.ensure_reachable(&retry.address).await?;
    if retry.kind == RunKind::Approval {
        return Err(Problem::conflict("An approval works once. The person must ask again."));
    }
    if !retrying.force && trace::has_acted(&mut change.tx, id).await? {
        return Err(Problem::conflict(
            "This run changed something, which a retry could do twice. Pass `force` to go ahead.",
        ));
    }
    engine::open_run(&mut change.tx, &retry).await?;
    let run = runs::get(&mut change.tx, retry.id.0).await?;
    change.commit("run.retry", &format!("Retried run {id} as {}.", retry.id)).await?;
    Ok((StatusCode::ACCEPTED, Json(run)))
}

/// Cancel an open run
///
/// It can change nothing more. What it has already done stays, and the person is told.
#[utoipa::path(post, path = "/runs/{id}/cancel", tag = "Runs",
    responses((status = 200, description = "The run as it now is", body = Run)))]
async fn cancel_run(operator: Operator, Path(id): Path<Uuid>) -> ApiResult<Json<Run>> {
    let mut change = change_of(&operator, id).await?;
    let open = run::runs::find_open(&mut change.tx, id.into()).await?;
    let open = open.ok_or_else(|| Problem::conflict("This run has already ended."))?;
    let done = run::cancel(&mut change.tx, &open).await?;
    if !change.person.blocked {
        let text = operator
            .services
            .harmless(Text::join([Text::trusted(phrase!(cancelled_by_operator)), done], "\n"));
        let now = operator.services.clock.now();
        let notice = NewMessage::of_run(&open, MessageKind::Notice, &text, now);
        outbox::post(&mut change.tx, &notice).await?;
    }
    let run = runs::get(&mut change.tx, id).await?;
    change.commit("run.cancel", &format!("Cancelled run {id}.")).await?;
    Ok(Json(run))
}

async fn change_of(operator: &Operator, run: Uuid) -> ApiResult<Change<'_>> {
    let run = runs::get(&mut *operator.services.conn().await?, run).await?;
    operator.change_of(run.person_id, Some(run.thread_id)).await
}
