//! Threads. Only the person can open or close one.

use axum::{
    Json,
    extract::{Path, Query},
};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    db::Conn,
    http::admin::{ApiResult, Endpoint, Listed, Page, Paging, Snapshot, Window, endpoints},
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_threads, get_thread]
}

/// List threads
#[utoipa::path(get, path = "/threads", tag = "Conversations", params(ThreadFilter, Paging),
    responses((status = 200, description = "The latest to have a message first", body = Page<Thread>)))]
async fn list_threads(
    Query(filter): Query<ThreadFilter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<Thread> {
    Ok(paging.page(list(&mut tx, &filter, paging.window()?).await?, Thread::key))
}

/// Get a thread
#[utoipa::path(get, path = "/threads/{id}", tag = "Conversations",
    responses((status = 200, description = "The thread", body = Thread)))]
async fn get_thread(Path(id): Path<i64>, Snapshot(mut tx): Snapshot) -> ApiResult<Json<Thread>> {
    Ok(Json(get(&mut tx, id).await?))
}

#[derive(Serialize, ToSchema)]
pub struct Thread {
    pub id: i64,
    pub person_id: i64,
    pub person_name: Option<String>,
    /// The N of `@agentN`.
    pub number: i32,
    pub agent: String,
    /// Whether every change asks first.
    pub safe: bool,
    pub closed: bool,
    /// What models are told of its older messages.
    pub summary: Option<String>,
    /// Where the person was last heard from.
    pub address: Option<String>,
    pub last_message_id: Option<i64>,
    /// The start of that message.
    pub last_message: Option<String>,
    pub last_message_at: Option<DateTime<Utc>>,
    pub created_at: DateTime<Utc>,
}

impl Thread {
    pub fn key(&self) -> (i64, i64) {
        (self.last_message_id.unwrap_or(0), self.id)
    }
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ThreadFilter {
    #[serde(skip)]
    id: Option<i64>,
    pub person: Option<i64>,
    pub closed: Option<bool>,
}

pub async fn list(
    conn: &mut Conn,
    filter: &ThreadFilter,
    window: Window<(i64, i64)>,
) -> sqlx::Result<Vec<Thread>> {
    let (after_message, after_id) = window.after.unzip();
    // Asking for the thread's range rather than its equal keeps the planner on the thread's index.
    sqlx::query_as!(
        Thread,
        r#"with active as materialized (
               select id, coalesce((
                   select id from messages where thread_id between threads.id and threads.id
                   order by thread_id desc, id desc limit 1), 0) as last
               from threads
               where ($1::bigint is null or id = $1) and ($2::bigint is null or person_id = $2)
                 and ($3::bool is null or closed = $3)),
           page as (
               select * from active where $4::bigint is null or (last, id) < ($4, $5)
               order by last desc, id desc limit $6)
           select thread.id as "id!", thread.person_id as "person_id!", name as "person_name?",
                  number as "number!", thread.agent as "agent!", safe as "safe!", closed as "closed!",
                  summary as "summary?", thread.created_at as "created_at!",
                  (select address from addresses where person_id = people.id
                   order by last_heard_at desc nulls last, address limit 1) as "address?",
                  message.id as "last_message_id?", left(unquoted(message.body), 200) as "last_message?",
                  message.sent_at as "last_message_at?"
           from page
           join threads thread using (id)
           join people on people.id = thread.person_id
           left join messages message on message.id = page.last
           order by page.last desc, page.id desc"#,
        filter.id,
        filter.person,
        filter.closed,
        after_message,
        after_id,
        window.limit,
    )
    .fetch_all(conn)
    .await
}

pub async fn get(conn: &mut Conn, id: i64) -> sqlx::Result<Thread> {
    let filter = ThreadFilter { id: Some(id), ..ThreadFilter::default() };
    list(conn, &filter, Window::ONE).await?.pop().ok_or(sqlx::Error::RowNotFound)
}
