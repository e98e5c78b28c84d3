//! Requests for approval. Only the person can answer one.

use axum::extract::{Query, State};

use crate::http::{
    Shared,
    admin::{
        endpoint::{Endpoint, endpoints},
        paging::{Listed, Page, Paging},
        rows::{
            Approval,
            approvals::{self, Filter},
        },
        snapshot::Snapshot,
    },
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_approvals]
}

/// List what people were asked to approve
#[utoipa::path(get, path = "/approvals", tag = "Runs", params(Filter, Paging),
    responses((status = 200, description = "Newest first", body = Page<Approval>)))]
async fn list_approvals(
    State(services): State<Shared>,
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<Approval> {
    let rows = approvals::list(&mut tx, &filter, paging.window()?, services.clock.now()).await?;
    Ok(paging.page(rows, |approval| approval.id))
}
