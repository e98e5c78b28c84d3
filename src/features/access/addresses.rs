//! The addresses from which a person texts.

use axum::{Json, extract::Path};
use serde::Deserialize;
use utoipa::ToSchema;

use super::{actions, people::commit};
use crate::http::admin::{ApiResult, Endpoint, Operator, endpoints, rows::Person};

pub fn all() -> Vec<Endpoint> {
    endpoints![add_address, remove_address]
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewAddress {
    #[schema(example = "telegram:42")]
    address: String,
}

/// Give a person another address
///
/// It may text without being in `ALLOWED_SENDERS`.
#[utoipa::path(post, path = "/people/{id}/addresses", tag = "People", request_body = NewAddress,
    responses((status = 200, description = "The person as they now are", body = Person)))]
async fn add_address(
    operator: Operator,
    Path(id): Path<i64>,
    Json(new): Json<NewAddress>,
) -> ApiResult<Json<Person>> {
    let mut change = operator.change(id).await?;
    let receipt = actions::invite(&mut change.scope(), &new.address.parse()?).await?;
    commit(change, "address.add", receipt).await
}

/// Take an address away from a person
///
/// A number goes on SMS and WhatsApp alike, and what was to be sent there goes to another of
/// theirs. Their only address stays.
#[utoipa::path(delete, path = "/people/{id}/addresses/{address}", tag = "People",
    responses((status = 200, description = "The person as they now are", body = Person)))]
async fn remove_address(
    operator: Operator,
    Path((id, address)): Path<(i64, String)>,
) -> ApiResult<Json<Person>> {
    let mut change = operator.change(id).await?;
    let address = change.address(Some(&address)).await?;
    let receipt = actions::remove_address(&mut change.scope(), &address).await?;
    commit(change, "address.remove", receipt).await
}
