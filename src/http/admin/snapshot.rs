//! The transaction in which a handler reads: one consistent view, through which nothing can change.

use axum::{extract::FromRequestParts, http::request::Parts};

use super::problem::{ApiResult, Problem};
use crate::{db::Transaction, http::Shared, store::admin};

pub struct Snapshot(pub Transaction);

impl FromRequestParts<Shared> for Snapshot {
    type Rejection = Problem;

    async fn from_request_parts(_: &mut Parts, services: &Shared) -> ApiResult<Self> {
        Ok(Self(admin::snapshot(&services.pool).await?))
    }
}
