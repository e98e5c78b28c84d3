//! Attachments as Twilio serves them: the API redirects to a second host that has the bytes.

use axum::{
    Json, Router,
    extract::{Path, State},
    http::{HeaderMap, header},
    response::{IntoResponse, Redirect, Response},
    routing::get,
};
use serde_json::{Value, json};

use super::{Shared, api::problem};

pub(super) fn storage() -> Router<Shared> {
    Router::new().route("/{sid}/{id}", get(bytes))
}

fn attachments(account: &Shared, sid: &str) -> Vec<(String, Vec<u8>)> {
    account.lock().records.iter().find(|record| record.sid == sid).unwrap().media.clone()
}

pub(super) async fn list(State(account): State<Shared>, Path(sid): Path<String>) -> Json<Value> {
    let describe = |(n, (kind, _))| json!({ "sid": format!("ME{n}"), "content_type": kind });
    let list: Vec<_> = attachments(&account, &sid).into_iter().enumerate().map(describe).collect();
    Json(json!({ "media_list": list }))
}

pub(super) async fn redirect(
    State(account): State<Shared>,
    Path((sid, id)): Path<(String, String)>,
) -> Response {
    let mut account = account.lock();
    if account.media_delays > 0 {
        account.media_delays -= 1;
        return problem(404, 20404);
    }
    Redirect::temporary(&format!("{}/{sid}/{id}", account.storage_url)).into_response()
}

async fn bytes(
    State(account): State<Shared>,
    Path((sid, id)): Path<(String, String)>,
    headers: HeaderMap,
) -> Response {
    account.lock().storage_requests.push(headers.contains_key(header::AUTHORIZATION));
    let index = id.trim_start_matches("ME").parse().unwrap();
    let (content_type, bytes) = attachments(&account, &sid).swap_remove(index);
    ([(header::CONTENT_TYPE, content_type)], bytes).into_response()
}
