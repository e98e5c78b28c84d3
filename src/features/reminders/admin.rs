//! Reminders. Times are phrases, read on the person's clock by the grammar that reads their texts.

use axum::{
    Json,
    extract::{Path, Query},
    http::StatusCode,
    response::Response,
};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    actions::{self, Edit, NewReminder},
    admin_rows::{self, Reminder, ReminderFilter},
    store::ReminderKind,
};
use crate::{
    base::{Address, Text},
    http::admin::{
        ApiResult, Change, Endpoint, Idempotency, Listed, Operator, Page, Paging, Problem,
        Snapshot, endpoints,
    },
};

pub fn all() -> Vec<Endpoint> {
    endpoints![
        list_reminders,
        create_reminder,
        get_reminder,
        edit_reminder,
        delete_reminder,
        pause_reminder,
        resume_reminder,
        run_reminder
    ]
}

/// List reminders
#[utoipa::path(get, path = "/reminders", tag = "Reminders", params(ReminderFilter, Paging),
    responses((status = 200, description = "Soonest first", body = Page<Reminder>)))]
async fn list_reminders(
    Query(filter): Query<ReminderFilter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<Reminder> {
    let rows = admin_rows::list(&mut tx, &filter, paging.window()?).await?;
    Ok(paging.page(rows, |reminder| (reminder.next_at, reminder.id)))
}

/// Get a reminder
#[utoipa::path(get, path = "/reminders/{id}", tag = "Reminders",
    responses((status = 200, description = "The reminder", body = Reminder)))]
async fn get_reminder(
    Path(id): Path<i64>,
    Snapshot(mut tx): Snapshot,
) -> ApiResult<Json<Reminder>> {
    Ok(Json(admin_rows::get(&mut tx, id).await?))
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ReminderDraft {
    #[schema(example = 1)]
    person_id: i64,
    #[schema(example = "water the plants")]
    text: String,
    /// A phrase, ISO 8601, cron or RRULE.
    #[schema(example = "every Monday at 9am")]
    schedule: String,
    #[serde(default)]
    #[schema(inline)]
    kind: Kind,
    /// One of theirs. Left out: the one that they last texted from.
    address: Option<String>,
}

/// `say`, the default, sends the text. `prompt` runs it as a request.
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    #[default]
    Say,
    Prompt,
}

/// Create a reminder
#[utoipa::path(post, path = "/reminders", tag = "Reminders", params(Idempotency),
    request_body = ReminderDraft, responses((status = 201, description = "Set", body = Reminder)))]
async fn create_reminder(
    operator: Operator,
    key: Idempotency,
    Json(draft): Json<ReminderDraft>,
) -> ApiResult<Response> {
    let once = key.of("reminder.create", &draft, StatusCode::CREATED);
    let mut change = operator.change(draft.person_id).await?;
    if let Some(reply) = once.replay(&mut change).await? {
        return Ok(reply);
    }
    let kind = match draft.kind {
        Kind::Say => ReminderKind::Say,
        Kind::Prompt => ReminderKind::Prompt,
    };
    let address = change.address(draft.address.as_deref()).await?;
    let new = NewReminder::new(kind, &draft.text, &draft.schedule, address);
    let (id, receipt) = actions::create(&mut change.scope(), new).await?;
    let reminder = admin_rows::get(&mut change.tx, id.0).await?;
    once.commit(change, &receipt.body, reminder).await
}

/// What to change. The rest stays.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ReminderPatch {
    text: Option<String>,
    /// A phrase, which may lean on the old time: "8pm".
    schedule: Option<String>,
    /// Refuses the change if the reminder is no longer at this version.
    version: Option<i32>,
}

/// Edit a reminder
#[utoipa::path(patch, path = "/reminders/{id}", tag = "Reminders", request_body = ReminderPatch,
    responses((status = 200, description = "The reminder as it now is", body = Reminder)))]
async fn edit_reminder(
    operator: Operator,
    Path(id): Path<i64>,
    Json(patch): Json<ReminderPatch>,
) -> ApiResult<Json<Reminder>> {
    let mut change = change_of(&operator, id).await?;
    if let Some(version) = patch.version {
        actions::expect_version(&mut change.scope(), id.into(), version).await?;
    }
    let edit =
        Edit { text: patch.text.as_deref(), when: patch.schedule.as_deref(), ..Edit::default() };
    let receipt = actions::edit(&mut change.scope(), id.into(), edit).await?;
    commit(change, "reminder.edit", id, receipt).await
}

/// Pause a reminder
#[utoipa::path(post, path = "/reminders/{id}/pause", tag = "Reminders",
    responses((status = 200, description = "The reminder as it now is", body = Reminder)))]
async fn pause_reminder(operator: Operator, Path(id): Path<i64>) -> ApiResult<Json<Reminder>> {
    let mut change = change_of(&operator, id).await?;
    let receipt = actions::pause(&mut change.scope(), id.into()).await?;
    commit(change, "reminder.pause", id, receipt).await
}

/// Resume a paused reminder
#[utoipa::path(post, path = "/reminders/{id}/resume", tag = "Reminders",
    responses((status = 200, description = "The reminder as it now is", body = Reminder)))]
async fn resume_reminder(operator: Operator, Path(id): Path<i64>) -> ApiResult<Json<Reminder>> {
    let mut change = change_of(&operator, id).await?;
    let receipt = actions::resume(&mut change.scope(), id.into()).await?;
    commit(change, "reminder.resume", id, receipt).await
}

/// Fire a reminder now
///
/// Its schedule stays as it is. One whose address has opted out gets 409.
#[utoipa::path(post, path = "/reminders/{id}/run", tag = "Reminders",
    responses((status = 200, description = "The reminder", body = Reminder)))]
async fn run_reminder(operator: Operator, Path(id): Path<i64>) -> ApiResult<Json<Reminder>> {
    let mut change = change_of(&operator, id).await?;
    let address: Address = admin_rows::get(&mut change.tx, id).await?.address.parse()?;
    change.ensure_reachable(&address).await?;
    let receipt = actions::run_now(&mut change.scope(), id.into()).await?;
    commit(change, "reminder.run", id, receipt).await
}

/// Delete a reminder
#[utoipa::path(delete, path = "/reminders/{id}", tag = "Reminders",
    responses((status = 204, description = "Deleted")))]
async fn delete_reminder(operator: Operator, Path(id): Path<i64>) -> ApiResult<StatusCode> {
    let mut change = change_of(&operator, id).await?;
    let receipt = actions::delete(&mut change.scope(), id.into()).await?;
    change.commit("reminder.delete", &receipt.body).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn change_of(operator: &Operator, id: i64) -> ApiResult<Change<'_>> {
    let reminder = admin_rows::get(&mut *operator.services.conn().await?, id).await?;
    if !["live", "held", "paused"].contains(&reminder.state.as_str()) {
        return Err(Problem::conflict(format!("This reminder is {}.", reminder.state)));
    }
    operator.change_of(reminder.person_id, Some(reminder.thread_id)).await
}

async fn commit(
    mut change: Change<'_>,
    action: &str,
    id: i64,
    receipt: Text,
) -> ApiResult<Json<Reminder>> {
    let reminder = admin_rows::get(&mut change.tx, id).await?;
    change.commit(action, &receipt.body).await?;
    Ok(Json(reminder))
}
