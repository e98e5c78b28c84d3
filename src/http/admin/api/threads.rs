//! Threads. Only the person can open or close one.

use axum::{
    Json,
    extract::{Path, Query},
};

use crate::{
    http::admin::{
        endpoint::{Endpoint, endpoints},
        paging::{Listed, Page, Paging},
        problem::ApiResult,
        snapshot::Snapshot,
    },
    store::admin::{
        Thread,
        threads::{self, Filter},
    },
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_threads, get_thread]
}

/// List threads
#[utoipa::path(get, path = "/threads", tag = "Conversations", params(Filter, Paging),
    responses((status = 200, description = "The latest to have a message first", body = Page<Thread>)))]
async fn list_threads(
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<Thread> {
    Ok(paging.page(threads::list(&mut tx, &filter, paging.window()?).await?, Thread::key))
}

/// Get a thread
#[utoipa::path(get, path = "/threads/{id}", tag = "Conversations",
    responses((status = 200, description = "The thread", body = Thread)))]
async fn get_thread(Path(id): Path<i64>, Snapshot(mut tx): Snapshot) -> ApiResult<Json<Thread>> {
    Ok(Json(threads::get(&mut tx, id).await?))
}
