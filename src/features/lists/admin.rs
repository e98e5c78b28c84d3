//! Named lists. A list is the items that bear its name.

use axum::{
    Json,
    extract::{Path, Query},
    http::StatusCode,
};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{
    actions,
    store::{self, ItemState},
};
use crate::{
    db::Conn,
    http::admin::{
        ApiResult, Done, Endpoint, Listed, Operator, Page, Paging, Problem, Snapshot, Window,
        endpoints,
    },
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_items, add_items, tick_item, remove_item]
}

/// List the items of lists
#[utoipa::path(get, path = "/lists", tag = "Memory", params(ItemFilter, Paging),
    responses((status = 200, description = "Newest first", body = Page<ListItem>)))]
async fn list_items(
    Query(filter): Query<ItemFilter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<ListItem> {
    Ok(paging.page(items(&mut tx, &filter, paging.window()?).await?, |item| item.id))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewItems {
    #[schema(example = 1)]
    person_id: i64,
    #[schema(example = "groceries")]
    list: String,
    #[schema(min_items = 1)]
    items: Vec<String>,
}

/// Add items to a list
///
/// One that is already open on it is not added twice.
#[utoipa::path(post, path = "/lists", tag = "Memory", request_body = NewItems,
    responses((status = 200, description = "On the list", body = Done)))]
async fn add_items(operator: Operator, Json(new): Json<NewItems>) -> ApiResult<Json<Done>> {
    if new.items.is_empty() {
        return Err(Problem::invalid("There are no items to add."));
    }
    let mut change = operator.change(new.person_id).await?;
    let receipt = actions::add(&mut change.scope(), &new.list, &new.items).await?;
    change.commit("item.add", &receipt.body).await?;
    Ok(Json(Done { receipt: receipt.body }))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ItemPatch {
    ticked: bool,
}

/// Tick or untick an item
#[utoipa::path(patch, path = "/lists/items/{id}", tag = "Memory", request_body = ItemPatch,
    responses((status = 200, description = "Marked", body = Done)))]
async fn tick_item(
    operator: Operator,
    Path(id): Path<i64>,
    Json(patch): Json<ItemPatch>,
) -> ApiResult<Json<Done>> {
    let state = if patch.ticked { ItemState::Ticked } else { ItemState::Open };
    mark(&operator, id, state, "item.tick").await.map(Json)
}

/// Remove an item
#[utoipa::path(delete, path = "/lists/items/{id}", tag = "Memory",
    responses((status = 204, description = "Removed")))]
async fn remove_item(operator: Operator, Path(id): Path<i64>) -> ApiResult<StatusCode> {
    mark(&operator, id, ItemState::Removed, "item.remove").await.map(|_| StatusCode::NO_CONTENT)
}

async fn mark(operator: &Operator, id: i64, state: ItemState, action: &str) -> ApiResult<Done> {
    let seen = item(&mut *operator.services.conn().await?, id).await?;
    let mut change = operator.change(seen.person_id).await?;
    let items = store::items(&mut change.tx, change.person.id, Some(&seen.list)).await?;
    let item = items.into_iter().find(|item| item.id.0 == id).ok_or_else(Problem::not_found)?;
    let receipt = actions::mark(&mut change.scope(), &[item], state).await?;
    change.commit(action, &receipt.body).await?;
    Ok(Done { receipt: receipt.body })
}

#[derive(Serialize, ToSchema)]
pub struct ListItem {
    pub id: i64,
    pub person_id: i64,
    pub list: String,
    pub text: String,
    pub ticked: bool,
    pub untrusted: bool,
    pub created_at: DateTime<Utc>,
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ItemFilter {
    #[serde(skip)]
    id: Option<i64>,
    pub person: Option<i64>,
    /// The list's name.
    pub list: Option<String>,
}

pub async fn items(
    conn: &mut Conn,
    filter: &ItemFilter,
    window: Window<i64>,
) -> sqlx::Result<Vec<ListItem>> {
    sqlx::query_as!(
        ListItem,
        r#"select id, person_id, list, text, state = 'ticked' as "ticked!", untrusted, created_at
           from list_items
           where state <> 'removed' and ($1::bigint is null or id = $1)
             and ($2::bigint is null or person_id = $2) and ($3::text is null or list = $3)
             and ($4::bigint is null or id < $4)
           order by id desc limit $5"#,
        filter.id,
        filter.person,
        filter.list,
        window.after,
        window.limit,
    )
    .fetch_all(conn)
    .await
}

pub async fn item(conn: &mut Conn, id: i64) -> sqlx::Result<ListItem> {
    let filter = ItemFilter { id: Some(id), ..ItemFilter::default() };
    items(conn, &filter, Window::ONE).await?.pop().ok_or(sqlx::Error::RowNotFound)
}
