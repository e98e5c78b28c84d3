//! The state of a generated page. A save names the revision that it builds on, so a tab that was
//! left open cannot overwrite what another device has saved since. The tab is sent the newer state,
//! merges its change into that, and tries again.

use axum::{
    Json,
    extract::{Path, Query, State, rejection::StringRejection},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize, de::IgnoredAny};
use uuid::Uuid;

use super::link::Opened;
use crate::{
    base::locale::Formatted,
    features::pages::{
        actions,
        generated::LARGEST_STATE,
        store::{self, GENERATED, Page},
    },
    http::{Shared, page::Problem},
};

#[derive(Serialize)]
pub struct Stored {
    /// JSON, as text.
    state: String,
    revision: i32,
    edition: String,
}

impl Stored {
    fn of(page: &Page) -> Self {
        Self { state: page.state.clone(), revision: page.revision, edition: page.edition() }
    }
}

#[derive(Deserialize)]
pub struct Save {
    revision: i32,
    /// The same each time that this change is sent.
    change: Option<Uuid>,
}

pub async fn load(
    State(services): State<Shared>,
    Path(token): Path<String>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let stored = Stored::of(&Opened::read(&services, &token).await?.of(GENERATED)?.page);
    let tag = format!("\"{}.{}\"", stored.revision, stored.edition);
    if headers.get(header::IF_NONE_MATCH).is_some_and(|known| *known == tag) {
        return Ok(StatusCode::NOT_MODIFIED.into_response());
    }
    Ok(([(header::ETAG, tag)], Json(stored)).into_response())
}

pub async fn save(
    State(services): State<Shared>,
    Path(token): Path<String>,
    Query(seen): Query<Save>,
    body: Result<String, StringRejection>,
) -> Result<Response, Problem> {
    let (mut tx, opened) = Opened::lock(&services, &token).await?;
    let mut opened = opened.of(GENERATED)?;
    let state = match checked(body) {
        Ok(state) => state,
        Err(status) => {
            let words =
                phrase!(pages_state_too_large, most = Formatted::Whole(LARGEST_STATE as i64));
            return Ok((status, words.in_locale(&opened.person.locale())).into_response());
        }
    };
    let (page, mut scope) = opened.scope(&services, &mut tx);
    let mut stored = Stored::of(page);
    let is_new = store::claim_change(scope.conn, page.id, seen.change, scope.now).await?;
    // Two tabs may each add the same entry, so only a save with no id is known by its state.
    let is_repeat = !is_new || (seen.change.is_none() && page.state == state);
    if !is_repeat && page.revision != seen.revision {
        return Ok((StatusCode::CONFLICT, Json(stored)).into_response());
    }
    if !is_repeat && page.state != state {
        stored.revision = actions::save_state(&mut scope, page.id, &state).await?;
        stored.state = state;
    }
    tx.commit().await?;
    Ok(Json(stored).into_response())
}

fn checked(body: Result<String, StringRejection>) -> Result<String, StatusCode> {
    match body {
        Err(fault) => Err(fault.status()),
        Ok(state) if state.len() > LARGEST_STATE => Err(StatusCode::PAYLOAD_TOO_LARGE),
        Ok(state) if serde_json::from_str::<IgnoredAny>(&state).is_ok() => Ok(state),
        Ok(_) => Err(StatusCode::BAD_REQUEST),
    }
}
