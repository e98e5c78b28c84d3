//! Event alerts, mail watches and awaited replies, with whatever keeps them from being polled.

use axum::{
    Json,
    extract::{Path, Query},
};
use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use sqlx::types::Json as Stored;
use utoipa::{IntoParams, ToSchema};

use super::{
    actions,
    watch::{Rule, WatchId},
    wording::{Stage, doing},
};
use crate::{
    db::Conn,
    http::admin::{
        ApiResult, Done, Endpoint, Listed, Operator, Page, Paging, Problem, Snapshot, Window,
        endpoints,
    },
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_alerts, stop_alert]
}

/// List event alerts, mail watches and awaited replies
#[utoipa::path(get, path = "/alerts", tag = "Alerts", params(AlertFilter, Paging),
    responses((status = 200, description = "Newest first", body = Page<Alert>)))]
async fn list_alerts(
    Query(filter): Query<AlertFilter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<Alert> {
    Ok(paging.page(alerts(&mut tx, &filter, paging.window()?).await?, |alert| alert.id))
}

/// Stop an alert, a watch or a wait
///
/// The person is not told. One that has already stopped gets 409.
#[utoipa::path(post, path = "/alerts/{id}/stop", tag = "Alerts",
    responses((status = 200, description = "Stopped", body = Done)))]
async fn stop_alert(operator: Operator, Path(id): Path<i64>) -> ApiResult<Json<Done>> {
    let owner = sqlx::query_scalar!("select person_id from watches where id = $1", id);
    let owner = owner.fetch_one(&mut *operator.services.conn().await?).await?;
    let mut change = operator.change(owner).await?;
    let stopped = sqlx::query_scalar!("select stopped from watches where id = $1", id);
    if stopped.fetch_one(&mut *change.tx).await? {
        return Err(Problem::conflict("It has already stopped."));
    }
    let receipt = actions::stop(&mut change.scope(), WatchId(id)).await?;
    change.commit("alert.stop", &receipt.body).await?;
    Ok(Json(Done { receipt: receipt.body.into() }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct AlertFilter {
    person: Option<i64>,
    /// Left out: false.
    stopped: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct Alert {
    id: i64,
    person_id: i64,
    /// `event`, `mail`, `important` or `reply`.
    kind: String,
    /// As the person would be told it.
    description: String,
    untrusted: bool,
    state: AlertState,
    /// Whether the address that it texts has opted out, so that nothing will arrive.
    opted_out: bool,
    /// Its last turn, whether or not the accounts answered.
    checked_at: Option<DateTime<Utc>>,
    /// The accounts that it reads and that did not answer when they were last asked.
    failures: Vec<AccountFailure>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum AlertState {
    Live,
    Failing,
    /// The person has no account that it could read.
    Disconnected,
    /// The person may not text, so nothing is polled.
    Held,
    Stopped,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
struct AccountFailure {
    account: String,
    /// It is not asked again until the person connects it again.
    needs_reconnect: bool,
    /// Null if it needs reconnecting, or if its service only asked to be left alone.
    reason: Option<String>,
    failed_at: Option<DateTime<Utc>>,
    /// It is not asked before this.
    paused_until: Option<DateTime<Utc>>,
}

async fn alerts(
    conn: &mut Conn,
    filter: &AlertFilter,
    window: Window<i64>,
) -> sqlx::Result<Vec<Alert>> {
    sqlx::query!(
        r#"select watches.id, watches.person_id, query, watches.untrusted, stopped, checked_at, zone,
                  held, rule as "rule: Stored<Rule>", watches.kind,
                  polled.count > 0 as "has_account!",
                  exists(select from addresses known where known.address = watches.address
                         and opted_out_at is not null) as "opted_out!",
                  coalesce(polled.failures, '[]') as "failures!: Stored<Vec<AccountFailure>>"
           from watches join people on people.id = watches.person_id, lateral (
               select count(*), jsonb_agg(jsonb_build_object(
                          'account', accounts.address, 'needs_reconnect', needs_reconnect,
                          'reason', reason, 'failed_at', failed_at, 'paused_until', until)
                          order by accounts.id)
                      filter (where not stopped and (needs_reconnect or until is not null)) as failures
               from accounts left join account_pauses
                 on account_id = accounts.id and is_calendar = (watches.kind = 'event')
                and not needs_reconnect
               where accounts.person_id = watches.person_id
                 and case watches.kind when 'event' then has_calendar else reads_mail end) polled
           where ($1::bigint is null or watches.person_id = $1) and stopped = $2
             and ($3::bigint is null or watches.id < $3)
           order by watches.id desc limit $4"#,
        filter.person,
        filter.stopped.unwrap_or(false),
        window.after,
        window.limit,
    )
    .map(|row| {
        let stage = if row.stopped { Stage::Stopped } else { Stage::Running };
        let words = doing(stage, &row.rule, &row.query, row.zone.parse().unwrap_or(Tz::UTC));
        let state = match row.failures.is_empty() {
            _ if row.stopped => AlertState::Stopped,
            _ if row.held => AlertState::Held,
            _ if !row.has_account => AlertState::Disconnected,
            true => AlertState::Live,
            false => AlertState::Failing,
        };
        Alert {
            id: row.id,
            person_id: row.person_id,
            kind: row.kind,
            description: words.body.into(),
            untrusted: words.untrusted || row.untrusted,
            state,
            opted_out: row.opted_out,
            checked_at: row.checked_at,
            failures: row.failures.0,
        }
    })
    .fetch_all(conn)
    .await
}
