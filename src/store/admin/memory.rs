//! Facts and list items, newest first. What was forgotten or removed is left out.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::Window;
use crate::db::Conn;

#[derive(Serialize, ToSchema)]
pub struct Fact {
    pub id: i64,
    pub person_id: i64,
    /// Null: known in every thread.
    pub thread_id: Option<i64>,
    /// The run that stored it.
    pub run_id: Option<Uuid>,
    pub text: String,
    pub untrusted: bool,
    pub created_at: DateTime<Utc>,
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct FactFilter {
    #[serde(skip)]
    id: Option<i64>,
    pub person: Option<i64>,
    /// Words that the fact must all hold.
    pub q: Option<String>,
}

pub async fn facts(
    conn: &mut Conn,
    filter: &FactFilter,
    window: Window<i64>,
) -> sqlx::Result<Vec<Fact>> {
    sqlx::query_as!(
        Fact,
        "select id, person_id, thread_id, run_id, text, untrusted, created_at from facts
         where not forgotten and ($1::bigint is null or id = $1)
           and ($2::bigint is null or person_id = $2)
           and ($3::text is null or words @@ plainto_tsquery('english', $3))
           and ($4::bigint is null or id < $4)
         order by id desc limit $5",
        filter.id,
        filter.person,
        filter.q,
        window.after,
        window.limit,
    )
    .fetch_all(conn)
    .await
}

pub async fn fact(conn: &mut Conn, id: i64) -> sqlx::Result<Fact> {
    let filter = FactFilter { id: Some(id), ..FactFilter::default() };
    facts(conn, &filter, Window::ONE).await?.pop().ok_or(sqlx::Error::RowNotFound)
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
