//! The state of a generated page. A save names the revision that it builds on, so a tab that was
//! left open cannot overwrite what another device has saved since.

use axum::{
    Json,
    extract::{Path, Query, State, rejection::StringRejection},
    http::StatusCode,
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::link::{Opened, Problem};
use crate::{
    features::pages::{actions, generated::LARGEST_STATE, store::GENERATED},
    http::Shared,
};

#[derive(Serialize)]
pub struct Stored {
    /// JSON, as text.
    state: String,
    revision: i32,
}

#[derive(Serialize, Deserialize)]
pub struct Revision {
    revision: i32,
}

pub async fn load(
    State(services): State<Shared>,
    Path(token): Path<String>,
) -> Result<Json<Stored>, Problem> {
    let Opened { page, .. } = Opened::read(&services, &token).await?.of(GENERATED)?;
    Ok(Json(Stored { state: page.state, revision: page.revision }))
}

pub async fn save(
    State(services): State<Shared>,
    Path(token): Path<String>,
    Query(seen): Query<Revision>,
    body: Result<String, StringRejection>,
) -> Result<Response, Problem> {
    let (mut tx, opened) = Opened::lock(&services, &token).await?;
    let mut opened = opened.of(GENERATED)?;
    let state = match checked(body) {
        Ok(state) => state,
        Err(status) => {
            let words = format!("Not saved: a page keeps at most {LARGEST_STATE} bytes of JSON.");
            return Ok((status, words).into_response());
        }
    };
    let (page, mut scope) = opened.scope(&services, &mut tx);
    // Saving what is already there is no conflict: the answer to a first try may have been lost.
    if page.state == state {
        return Ok(Json(Revision { revision: page.revision }).into_response());
    }
    if page.revision != seen.revision {
        let stored = Stored { state: page.state.clone(), revision: page.revision };
        return Ok((StatusCode::CONFLICT, Json(stored)).into_response());
    }
    let revision = actions::save_state(&mut scope, page.id, &state).await?;
    tx.commit().await?;
    Ok(Json(Revision { revision }).into_response())
}

fn checked(body: Result<String, StringRejection>) -> Result<String, StatusCode> {
    match body {
        Err(fault) => Err(fault.status()),
        Ok(state) if state.len() > LARGEST_STATE => Err(StatusCode::PAYLOAD_TOO_LARGE),
        Ok(state) if serde_json::from_str::<IgnoredAny>(&state).is_ok() => Ok(state),
        Ok(_) => Err(StatusCode::BAD_REQUEST),
    }
}
