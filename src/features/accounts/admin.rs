//! Mail, calendar and MCP accounts. Only the person can connect one.

use axum::extract::Query;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    db::Conn,
    http::admin::{Endpoint, Listed, Page, Paging, Snapshot, Window, endpoints},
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
    Ok(paging.page(list(&mut tx, &filter, paging.window()?).await?, |account| account.id))
}

#[derive(Serialize, ToSchema)]
pub struct Account {
    pub id: i64,
    pub person_id: i64,
    /// `google`, `microsoft`, `password` or `mcp`.
    pub kind: String,
    /// For `mcp`, the name of the server.
    pub address: String,
    pub reads_mail: bool,
    pub sends_mail: bool,
    pub has_calendar: bool,
    /// Its provider has turned the credential down, and the person must connect it again.
    pub needs_reconnect: bool,
    pub connected_at: DateTime<Utc>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    pub person: Option<i64>,
    pub needs_reconnect: Option<bool>,
}

pub async fn list(
    conn: &mut Conn,
    filter: &Filter,
    window: Window<i64>,
) -> sqlx::Result<Vec<Account>> {
    sqlx::query_as!(
        Account,
        "select id, person_id, kind, address, reads_mail, sends_mail, has_calendar, needs_reconnect,
                connected_at
         from accounts
         where ($1::bigint is null or person_id = $1) and ($2::bool is null or needs_reconnect = $2)
           and ($3::bigint is null or id < $3)
         order by id desc limit $4",
        filter.person,
        filter.needs_reconnect,
        window.after,
        window.limit,
    )
    .fetch_all(conn)
    .await
}
