//! The audit log, which no route can edit.

use axum::extract::Query;

use crate::http::admin::{
    endpoint::{Endpoint, endpoints},
    paging::{Listed, Page, Paging},
    rows::{
        AuditEntry,
        audit::{self, Filter},
    },
    snapshot::Snapshot,
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_audit]
}

/// List the changes made through this API
#[utoipa::path(get, path = "/audit", tag = "Service", params(Filter, Paging),
    responses((status = 200, description = "Newest first", body = Page<AuditEntry>)))]
async fn list_audit(
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<AuditEntry> {
    Ok(paging.page(audit::list(&mut tx, &filter, paging.window()?).await?, |entry| entry.id))
}
