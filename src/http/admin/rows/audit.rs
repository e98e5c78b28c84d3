//! The log of the operator's changes. An entry about a person is erased with them.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{base::PersonId, db::Conn, http::admin::paging::Window};

pub struct NewEntry<'a> {
    pub person: Option<PersonId>,
    pub action: &'a str,
    pub summary: &'a str,
    pub via: &'a str,
    pub client: &'a str,
    pub request_id: Option<&'a str>,
    pub now: DateTime<Utc>,
}

pub async fn insert(conn: &mut Conn, entry: &NewEntry<'_>) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into audit (person_id, action, summary, via, client, request_id, created_at)
         values ($1, $2, unquoted($3), $4, $5, $6, $7)",
        entry.person.map(|person| person.0),
        entry.action,
        entry.summary,
        entry.via,
        entry.client,
        entry.request_id,
        entry.now,
    )
    .execute(conn)
    .await
    .map(drop)
}

#[derive(Serialize, ToSchema)]
pub struct AuditEntry {
    pub id: i64,
    pub person_id: Option<i64>,
    /// Such as `reminder.create`.
    pub action: String,
    pub summary: String,
    /// `token` or `console`.
    pub via: String,
    /// The client's IP address, as a trusted proxy gives it if there is one.
    pub client: String,
    pub request_id: Option<String>,
    pub created_at: DateTime<Utc>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    pub person: Option<i64>,
    pub action: Option<String>,
}

pub async fn list(
    conn: &mut Conn,
    filter: &Filter,
    window: Window<i64>,
) -> sqlx::Result<Vec<AuditEntry>> {
    sqlx::query_as!(
        AuditEntry,
        "select id, person_id, action, summary, via, client, request_id, created_at from audit
         where ($1::bigint is null or person_id = $1) and ($2::text is null or action = $2)
           and ($3::bigint is null or id < $3)
         order by id desc limit $4",
        filter.person,
        filter.action,
        window.after,
        window.limit,
    )
    .fetch_all(conn)
    .await
}
