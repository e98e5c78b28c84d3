//! Mail and calendar accounts. Only the person can connect one.

use axum::extract::Query;

use crate::{
    http::admin::{
        endpoint::{Endpoint, endpoints},
        paging::{Listed, Page, Paging},
        snapshot::Snapshot,
    },
    store::admin::{Account, Filter, accounts},
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_accounts]
}

/// List connected accounts, without their secrets
#[utoipa::path(get, path = "/accounts", tag = "People", params(Filter, Paging),
    responses((status = 200, description = "Newest first", body = Page<Account>)))]
async fn list_accounts(
    Query(filter): Query<Filter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<Account> {
    Ok(paging.page(accounts::list(&mut tx, &filter, paging.window()?).await?, |account| account.id))
}
