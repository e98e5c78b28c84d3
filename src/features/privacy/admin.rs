//! A person's data as a whole, for the operator.

use axum::{
    extract::Path,
    http::{StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
};

use crate::{
    engine::people::{self, erasure},
    http::admin::{ApiResult, Change, Endpoint, Operator, Problem, endpoints},
};

/// Export all of a person's data
///
/// Credentials and the tokens of links are left out.
#[utoipa::path(get, path = "/people/{id}/export", tag = "People", responses(
    (status = 200, description = "A list of rows for each table", body = Object,
        content_type = "application/json")))]
pub async fn export_person(
    operator: Operator,
    Path(id): Path<i64>,
) -> ApiResult<impl IntoResponse> {
    let export = people::export(&operator.services, id.into()).await?;
    let export = export.ok_or_else(Problem::not_found)?;
    operator.change(id).await?.commit("person.export", "Exported all their data.").await?;
    Ok(([(CONTENT_TYPE, "application/json")], export))
}

/// Erase a person and all their data
///
/// This cannot be undone. Their entries in the audit log go too.
#[utoipa::path(delete, path = "/people/{id}", tag = "People",
    responses((status = 204, description = "Erased")))]
pub async fn erase_person(operator: Operator, Path(id): Path<i64>) -> ApiResult<StatusCode> {
    people::hand_back_grants(&operator.services, id.into()).await?;
    let Change { mut tx, person, .. } = operator.change(id).await?;
    erasure::erase(&mut tx, &operator.services, person.id).await?;
    operator.commit(tx, None, "person.erase", "Erased a person.").await?;
    Ok(StatusCode::NO_CONTENT)
}

pub fn all() -> Vec<Endpoint> {
    endpoints![erase_person, export_person]
}
