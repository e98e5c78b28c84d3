//! Requests for approval, newest first and without their codes.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::choices;
use crate::{db::Conn, http::admin::paging::Window};

#[derive(Serialize, ToSchema)]
pub struct Approval {
    pub id: i64,
    pub person_id: i64,
    pub thread_id: i64,
    pub tool: String,
    /// What is run if they approve.
    pub arguments: Value,
    /// What they were asked.
    pub summary: String,
    pub untrusted: bool,
    /// `waiting`, `approved`, `declined` or `expired`.
    pub state: String,
    /// The run of their answer.
    pub answered_by: Option<Uuid>,
    pub expires_at: DateTime<Utc>,
}

choices!(State: Waiting, Approved, Declined, Expired);

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Filter {
    pub person: Option<i64>,
    #[param(inline)]
    pub state: Option<State>,
}

pub async fn list(
    conn: &mut Conn,
    filter: &Filter,
    window: Window<i64>,
    now: DateTime<Utc>,
) -> sqlx::Result<Vec<Approval>> {
    sqlx::query_as!(
        Approval,
        r#"select id, person_id, thread_id, tool, arguments, summary, untrusted, answered_by,
                  expires_at, shown as "state!"
           from approvals, lateral (select case when state = 'waiting' and expires_at <= $5
                                                then 'expired' else state end as shown) it
           where ($1::bigint is null or person_id = $1) and ($2::text is null or shown = $2)
             and ($3::bigint is null or id < $3)
           order by id desc limit $4"#,
        filter.person,
        filter.state as Option<State>,
        window.after,
        window.limit,
        now,
    )
    .fetch_all(conn)
    .await
}
