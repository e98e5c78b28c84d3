//! The pages that people have been sent links to.

use axum::{
    Json,
    extract::{Path, Query, State},
};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::actions;
use crate::{
    db::Conn,
    http::{
        Shared,
        admin::{ApiResult, Endpoint, Listed, Operator, Page, Paging, Snapshot, Window, endpoints},
    },
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_pages, revoke_page]
}

/// List pages
#[utoipa::path(get, path = "/pages", tag = "Pages", params(PageFilter, Paging),
    responses((status = 200, description = "Newest first", body = Page<PageLink>)))]
async fn list_pages(
    State(services): State<Shared>,
    Query(filter): Query<PageFilter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<PageLink> {
    let rows = list(&mut tx, &filter, paging.window()?, services.clock.now()).await?;
    Ok(paging.page(rows, |page| page.id))
}

/// Revoke a page's link
#[utoipa::path(post, path = "/pages/{id}/revoke", tag = "Pages",
    responses((status = 200, description = "The page as it now is", body = PageLink)))]
async fn revoke_page(operator: Operator, Path(id): Path<i64>) -> ApiResult<Json<PageLink>> {
    let now = operator.services.clock.now();
    let page = get(&mut *operator.services.conn().await?, id, now).await?;
    let mut change = operator.change_of(page.person_id, Some(page.thread_id)).await?;
    actions::revoke(&mut change.scope(), &[id.into()]).await?;
    change.commit("page.revoke", &format!("Revoked the link to page {id}.")).await?;
    Ok(Json(PageLink { open: false, ..page }))
}

#[derive(Serialize, ToSchema)]
pub struct PageLink {
    pub id: i64,
    pub person_id: i64,
    pub thread_id: i64,
    /// `generated`, `answer`, or the live `reminders`, `lists`, `memory` or `agenda`.
    pub kind: String,
    pub title: String,
    pub untrusted: bool,
    /// Whether its link works: it has neither expired nor been revoked.
    pub open: bool,
    pub expires_at: DateTime<Utc>,
    pub updated_at: DateTime<Utc>,
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PageFilter {
    #[serde(skip)]
    id: Option<i64>,
    pub person: Option<i64>,
    pub open: Option<bool>,
}

pub async fn list(
    conn: &mut Conn,
    filter: &PageFilter,
    window: Window<i64>,
    now: DateTime<Utc>,
) -> sqlx::Result<Vec<PageLink>> {
    sqlx::query_as!(
        PageLink,
        r#"select id, person_id, thread_id, kind, title, untrusted, expires_at, updated_at,
                  not revoked and expires_at > $6 as "open!"
           from pages
           where ($1::bigint is null or id = $1) and ($2::bigint is null or person_id = $2)
             and ($3::bool is null or $3 = (not revoked and expires_at > $6))
             and ($4::bigint is null or id < $4)
           order by id desc limit $5"#,
        filter.id,
        filter.person,
        filter.open,
        window.after,
        window.limit,
        now,
    )
    .fetch_all(conn)
    .await
}

pub async fn get(conn: &mut Conn, id: i64, now: DateTime<Utc>) -> sqlx::Result<PageLink> {
    let filter = PageFilter { id: Some(id), ..PageFilter::default() };
    list(conn, &filter, Window::ONE, now).await?.pop().ok_or(sqlx::Error::RowNotFound)
}
