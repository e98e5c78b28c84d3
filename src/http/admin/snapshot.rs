//! The transaction in which a handler reads: one consistent view, through which nothing can change.

use axum::{extract::FromRequestParts, http::request::Parts};
use sqlx::PgPool;

use super::problem::{ApiResult, Problem};
use crate::{db::Transaction, http::Shared};

pub struct Snapshot(pub Transaction);

impl FromRequestParts<Shared> for Snapshot {
    type Rejection = Problem;

    async fn from_request_parts(_: &mut Parts, services: &Shared) -> ApiResult<Self> {
        Ok(Self(snapshot(&services.pool).await?))
    }
}

/// One consistent view of the database. Each query is planned for its actual filters, since a
/// generic plan could use none of their indexes. Rows are costed higher than usual, so that
/// Postgres intersects two filters' indexes before it reads any row.
pub async fn snapshot(pool: &PgPool) -> sqlx::Result<Transaction> {
    pool.begin_with(
        "begin isolation level repeatable read, read only;
         set local plan_cache_mode = force_custom_plan;
         set local cpu_tuple_cost = 0.05;
         set local jit = off;
         set local statement_timeout = '20s'",
    )
    .await
}
