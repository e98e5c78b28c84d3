//! Mail and calendar accounts. Only the person can connect one.

use axum::extract::Query;

use super::{Endpoint, Listed, Page, Paging, Snapshot, endpoints};
use crate::store::admin::accounts::{self, Account, Filter};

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
