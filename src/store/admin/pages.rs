//! Pages, newest first and without the tokens that open them.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Window;
use crate::db::Conn;

#[derive(Serialize, ToSchema)]
pub struct PageLink {
    pub id: i64,
    pub person_id: i64,
    pub thread_id: i64,
    /// `generated`, `answer`, or the live `reminders`, `lists`, `memory` or `agenda`.
    pub kind: String,
    pub title: String,
    pub untrusted: bool,
    /// Whether its link works: it has neither expired nor been revoked.
    pub open: bool,
    pub expires_at: DateTime<Utc>,
    pub updated_at: DateTime<Utc>,
}

#[derive(Default, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    #[serde(skip)]
    id: Option<i64>,
    pub person: Option<i64>,
    pub open: Option<bool>,
}

pub async fn list(
    conn: &mut Conn,
    filter: &Filter,
    window: Window<i64>,
    now: DateTime<Utc>,
) -> sqlx::Result<Vec<PageLink>> {
    sqlx::query_as!(
        PageLink,
        r#"select id, person_id, thread_id, kind, title, untrusted, expires_at, updated_at,
                  not revoked and expires_at > $6 as "open!"
           from pages
           where ($1::bigint is null or id = $1) and ($2::bigint is null or person_id = $2)
             and ($3::bool is null or $3 = (not revoked and expires_at > $6))
             and ($4::bigint is null or id < $4)
           order by id desc limit $5"#,
        filter.id,
        filter.person,
        filter.open,
        window.after,
        window.limit,
        now,
    )
    .fetch_all(conn)
    .await
}

pub async fn get(conn: &mut Conn, id: i64, now: DateTime<Utc>) -> sqlx::Result<PageLink> {
    let filter = Filter { id: Some(id), ..Filter::default() };
    list(conn, &filter, Window::ONE, now).await?.pop().ok_or(sqlx::Error::RowNotFound)
}
