//! Named lists, which all of a person's threads share.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::{
    base::{PersonId, Text, id},
    db::Conn,
};

id!(ItemId, i64);

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema, sqlx::Type,
)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum ItemState {
    Open,
    Ticked,
    Removed,
}

#[derive(Debug, Clone)]
pub struct Item {
    pub id: ItemId,
    pub list: String,
    pub text: String,
    pub state: ItemState,
    pub untrusted: bool,
    pub version: i32,
}

pub async fn insert(
    conn: &mut Conn,
    person: PersonId,
    list: &str,
    text: &Text,
    now: DateTime<Utc>,
) -> sqlx::Result<ItemId> {
    sqlx::query_scalar!(
        r#"insert into list_items (person_id, list, text, untrusted, created_at)
           values ($1, $2, $3, $4, $5) returning id as "id: ItemId""#,
        person.0,
        list,
        text.body,
        text.untrusted,
        now,
    )
    .fetch_one(conn)
    .await
}

/// The items of one list, or of all, by list and then in the order added.
pub async fn items(
    conn: &mut Conn,
    person: PersonId,
    list: Option<&str>,
) -> sqlx::Result<Vec<Item>> {
    sqlx::query_as!(
        Item,
        r#"select id, list, text, state as "state: _", untrusted, version from list_items
           where person_id = $1 and state <> 'removed' and ($2::text is null or list = $2)
           order by list, id"#,
        person.0,
        list,
    )
    .fetch_all(conn)
    .await
}

pub async fn set_state(conn: &mut Conn, id: ItemId, state: ItemState) -> sqlx::Result<()> {
    sqlx::query!(
        "update list_items set state = $2, version = version + 1 where id = $1",
        id.0,
        state as ItemState
    )
    .execute(conn)
    .await
    .map(drop)
}
