//! The pages that people have been sent links to.

use axum::{
    Json,
    extract::{Path, Query, State},
};

use crate::{
    actions,
    http::{
        Shared,
        admin::{
            change::Operator,
            endpoint::{Endpoint, endpoints},
            paging::{Listed, Page, Paging},
            problem::ApiResult,
            snapshot::Snapshot,
        },
    },
    store::admin::{
        PageLink,
        pages::{self, Filter},
    },
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_pages, revoke_page]
}

/// List pages
#[utoipa::path(get, path = "/pages", tag = "Pages", params(Filter, Paging),
    responses((status = 200, description = "Newest first", body = Page<PageLink>)))]
async fn list_pages(
    State(services): State<Shared>,
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<PageLink> {
    let rows = pages::list(&mut tx, &filter, paging.window()?, services.clock.now()).await?;
    Ok(paging.page(rows, |page| page.id))
}

/// Revoke a page's link
#[utoipa::path(post, path = "/pages/{id}/revoke", tag = "Pages",
    responses((status = 200, description = "The page as it now is", body = PageLink)))]
async fn revoke_page(operator: Operator, Path(id): Path<i64>) -> ApiResult<Json<PageLink>> {
    let now = operator.services.clock.now();
    let page = pages::get(&mut *operator.services.conn().await?, id, now).await?;
    let mut change = operator.change_of(page.person_id, Some(page.thread_id)).await?;
    actions::pages::revoke(&mut change.scope(), &[id.into()]).await?;
    change.commit("page.revoke", &format!("Revoked the link to page {id}.")).await?;
    Ok(Json(PageLink { open: false, ..page }))
}
