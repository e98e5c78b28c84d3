//! The language that a person is written to in.

use std::collections::BTreeMap;

use axum::{Json, extract::Path};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::choosing::{choose, own_name, read};
use crate::{
    base::{Person, PersonId, phrases::languages},
    engine::people,
    http::admin::{ApiResult, Endpoint, Operator, Snapshot, endpoints},
};

pub fn all() -> Vec<Endpoint> {
    endpoints![get_language, set_language]
}

#[derive(Serialize, ToSchema)]
struct PersonLanguage {
    /// The language and the formats in use, such as `es-MX`.
    locale: String,
    /// False while it follows what they write.
    fixed: bool,
    /// Each language that can be set, with what it calls itself.
    offered: BTreeMap<String, String>,
}

impl PersonLanguage {
    fn of(person: &Person) -> Self {
        Self {
            locale: person.locale().to_string(),
            fixed: person.language.is_fixed,
            offered: languages().map(|code| (code.to_owned(), own_name(code))).collect(),
        }
    }
}

/// Get a person's language
#[utoipa::path(get, path = "/people/{id}/language", tag = "People",
    responses((status = 200, description = "As it stands", body = PersonLanguage)))]
async fn get_language(
    Path(id): Path<i64>,
    Snapshot(mut tx): Snapshot,
) -> ApiResult<Json<PersonLanguage>> {
    Ok(Json(PersonLanguage::of(&people::get(&mut tx, PersonId(id)).await?)))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct LanguageChoice {
    /// A tag such as `es` or `en-GB`, or `auto` to follow what they write from now on.
    #[schema(example = "es")]
    language: String,
}

/// Fix a person's language, or let it follow what they write
#[utoipa::path(patch, path = "/people/{id}/language", tag = "People", request_body = LanguageChoice,
    responses((status = 200, description = "As it now stands", body = PersonLanguage)))]
async fn set_language(
    operator: Operator,
    Path(id): Path<i64>,
    Json(wanted): Json<LanguageChoice>,
) -> ApiResult<Json<PersonLanguage>> {
    let choice = read(wanted.language.trim())?;
    let mut change = operator.change(id).await?;
    let address = change.address(None).await?;
    let receipt = choose(&mut change.scope(), &address, choice).await?;
    let language = PersonLanguage::of(&change.person);
    change.commit("person.language", &receipt.body).await?;
    Ok(Json(language))
}
