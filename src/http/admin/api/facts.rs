//! What is remembered of each person. The audit log names a fact by its id alone, so that one
//! which is forgotten is not kept there.

use axum::{
    Json,
    extract::{Path, Query},
    http::StatusCode,
};
use serde::Deserialize;
use utoipa::ToSchema;

use super::Done;
use crate::{
    actions::facts,
    http::admin::{
        change::Operator,
        endpoint::{Endpoint, endpoints},
        paging::{Listed, Page, Paging},
        problem::ApiResult,
        snapshot::Snapshot,
    },
    store::admin::{Fact, FactFilter, memory},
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
    Ok(paging.page(memory::facts(&mut tx, &filter, paging.window()?).await?, |fact| fact.id))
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
#[utoipa::path(post, path = "/memory", tag = "Memory", request_body = NewFact,
    responses((status = 200, description = "Known", body = Done)))]
async fn remember_fact(operator: Operator, Json(fact): Json<NewFact>) -> ApiResult<Json<Done>> {
    let mut change = operator.change(fact.person_id).await?;
    let receipt = facts::remember_unjudged(&mut change.scope(), &fact.text).await?;
    change.commit("fact.remember", "Remembered a fact.").await?;
    Ok(Json(Done { receipt: receipt.body }))
}

/// Forget a fact
#[utoipa::path(delete, path = "/memory/{id}", tag = "Memory",
    responses((status = 204, description = "Forgotten")))]
async fn forget_fact(operator: Operator, Path(id): Path<i64>) -> ApiResult<StatusCode> {
    let fact = memory::fact(&mut *operator.services.conn().await?, id).await?;
    let mut change = operator.change_of(fact.person_id, fact.thread_id).await?;
    facts::forget(&mut change.scope(), id.into()).await?;
    change.commit("fact.forget", &format!("Forgot fact {id}.")).await?;
    Ok(StatusCode::NO_CONTENT)
}
