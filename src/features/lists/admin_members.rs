//! Whole lists, and who shares them.

use axum::{
    Json,
    extract::{Path, Query},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{actions, membership, store};
use crate::http::admin::{
    ApiResult, Done, Endpoint, Listed, Operator, Page, Paging, Problem, Snapshot, endpoints,
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_named_lists, end_share]
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ListFilter {
    /// One of its members.
    person: Option<i64>,
    shared: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct NamedList {
    id: i64,
    #[schema(value_type = Vec<ListMember>)]
    members: sqlx::types::Json<Vec<ListMember>>,
    open_items: i64,
    ticked_items: i64,
}

#[derive(Serialize, Deserialize, ToSchema)]
struct ListMember {
    person_id: i64,
    /// Their name, or else an address.
    person_name: Option<String>,
    /// What they call it. `/lists` takes this and `person_id` to give its items.
    list: String,
}

/// List whole lists with their members
#[utoipa::path(get, path = "/named-lists", tag = "Memory", params(ListFilter, Paging),
    responses((status = 200, description = "Newest first", body = Page<NamedList>)))]
async fn list_named_lists(
    Query(filter): Query<ListFilter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<NamedList> {
    let window = paging.window::<i64>()?;
    let lists = sqlx::query_as!(
        NamedList,
        r#"select id, members as "members!: _", open as "open_items!", ticked as "ticked_items!"
           from lists, lateral (
               select count(*) as size, jsonb_agg(jsonb_build_object(
                          'person_id', person_id, 'person_name', person_label(person_id), 'list', name)
                          order by person_id) as members
               from list_members where list_id = lists.id and is_current) sharing, lateral (
               select count(*) filter (where state = 'open') as open,
                      count(*) filter (where state = 'ticked') as ticked
               from list_items where list_id = lists.id) items
           where size > 0 and (is_kept or open + ticked > 0)
             and ($1::bigint is null or id = any(array(
                  select list_id from list_members where person_id = $1 and is_current)))
             and ($2::bool is null or (size > 1) = $2) and ($3::bigint is null or id < $3)
           order by id desc limit $4"#,
        filter.person,
        filter.shared,
        window.after,
        window.limit,
    );
    Ok(paging.page(lists.fetch_all(&mut *tx).await?, |list| list.id))
}

/// Take a member off a shared list
///
/// As if they had left it: they keep a copy, and the others are texted. A list with one member
/// gets 409.
#[utoipa::path(delete, path = "/named-lists/{id}/members/{person}", tag = "Memory",
    responses((status = 200, description = "No longer a member", body = Done)))]
async fn end_share(
    operator: Operator,
    Path((id, person)): Path<(i64, i64)>,
) -> ApiResult<Json<Done>> {
    let mut change = operator.change(person).await?;
    actions::lock(&mut change.scope()).await?;
    let theirs = store::lists(&mut change.tx, change.person.id).await?;
    let list = theirs.into_iter().find(|list| list.id.0 == id).ok_or_else(Problem::not_found)?;
    if !list.is_shared() {
        return Err(Problem::conflict("That list is not shared."));
    }
    let receipt = membership::leave(&mut change.scope(), &list).await?;
    change.commit("list.leave", &receipt.body).await?;
    Ok(Json(Done { receipt: receipt.body.into() }))
}
