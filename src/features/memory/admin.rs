//! What is remembered of each person. The audit log names a fact by its id alone, so that one
//! which is forgotten is not kept there.

use axum::{
    Json,
    extract::{Path, Query},
    http::StatusCode,
};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::actions;
use crate::{
    db::Conn,
    http::admin::{
        ApiResult, Done, Endpoint, Listed, Operator, Page, Paging, Scan, Snapshot, Window,
        endpoints,
    },
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_facts, remember_fact, forget_fact]
}

/// List or search remembered facts
#[utoipa::path(get, path = "/memory", tag = "Memory", params(FactFilter, Paging),
    responses((status = 200, description = "Newest first", body = Page<Fact>)))]
async fn list_facts(
    Query(filter): Query<FactFilter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<Fact> {
    Ok(paging.page(facts(&mut tx, &filter, paging.window()?).await?, |fact| fact.id))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewFact {
    #[schema(example = 1)]
    person_id: i64,
    #[schema(min_length = 1, max_length = 500)]
    text: String,
}

/// Remember a fact
///
/// An exact repeat is not stored twice. Nothing is replaced: the receipt names a fact that is close.
/// A person who has the most facts allowed is refused another.
#[utoipa::path(post, path = "/memory", tag = "Memory", request_body = NewFact,
    responses((status = 200, description = "Known", body = Done)))]
async fn remember_fact(operator: Operator, Json(fact): Json<NewFact>) -> ApiResult<Json<Done>> {
    let mut change = operator.change(fact.person_id).await?;
    let receipt = actions::remember_unjudged(&mut change.scope(), &fact.text).await?;
    change.commit("fact.remember", "Remembered a fact.").await?;
    Ok(Json(Done { receipt: receipt.body.into() }))
}

/// Forget a fact
#[utoipa::path(delete, path = "/memory/{id}", tag = "Memory",
    responses((status = 204, description = "Forgotten")))]
async fn forget_fact(operator: Operator, Path(id): Path<i64>) -> ApiResult<StatusCode> {
    let fact = fact(&mut *operator.services.conn().await?, id).await?;
    let mut change = operator.change_of(fact.person_id, fact.thread_id).await?;
    actions::forget(&mut change.scope(), id.into()).await?;
    change.commit("fact.forget", &format!("Forgot fact {id}.")).await?;
    Ok(StatusCode::NO_CONTENT)
}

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
    /// When it was said.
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
    let patterns = Scan::of(conn, filter.q.as_deref()).await?.map(|scan| scan.patterns);
    sqlx::query_as!(
        Fact,
        "select id, person_id, thread_id, run_id, text, untrusted, created_at from facts
         where not forgotten and ($1::bigint is null or id = $1)
           and ($2::bigint is null or person_id = $2)
           and case when $6::text[] is not null then text ~* all($6)
                    else $3::text is null or words @@ plainto_tsquery('english', $3) end
           and ($4::bigint is null or id < $4)
         order by id desc limit $5",
        filter.id,
        filter.person,
        filter.q,
        window.after,
        window.limit,
        patterns.as_deref(),
    )
    .fetch_all(conn)
    .await
}

pub async fn fact(conn: &mut Conn, id: i64) -> sqlx::Result<Fact> {
    let filter = FactFilter { id: Some(id), ..FactFilter::default() };
    facts(conn, &filter, Window::ONE).await?.pop().ok_or(sqlx::Error::RowNotFound)
}
