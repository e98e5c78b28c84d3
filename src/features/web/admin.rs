//! Web searches, and who answers them. The words of a search are only in its run.

use axum::{
    Json,
    extract::{Query, State},
};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use uuid::Uuid;

use super::clients;
use crate::{
    engine::agent::SEARCH,
    http::{
        Shared,
        admin::{ApiResult, Endpoint, Listed, Page, Paging, Snapshot, endpoints},
    },
};

pub fn all() -> Vec<Endpoint> {
    endpoints![list_searches, get_web_access]
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct SearchFilter {
    person: Option<i64>,
}

#[derive(Serialize, ToSchema)]
struct Search {
    id: i64,
    person_id: i64,
    /// Their name, or else an address.
    person_name: Option<String>,
    run_id: Option<Uuid>,
    /// `searxng`, `brave`, or the model that searched.
    provider: String,
    failed: bool,
    error: Option<String>,
    cost_usd: f64,
    created_at: DateTime<Utc>,
}

/// List web searches
///
/// `/usage?agent=web-search` sums them up.
#[utoipa::path(get, path = "/searches", tag = "Service", params(SearchFilter, Paging),
    responses((status = 200, description = "Newest first", body = Page<Search>)))]
async fn list_searches(
    Query(filter): Query<SearchFilter>,
    Query(paging): Query<Paging>,
    Snapshot(mut tx): Snapshot,
) -> Listed<Search> {
    let window = paging.window::<i64>()?;
    let searches = sqlx::query_as!(
        Search,
        r#"select id, person_id, person_label(person_id) as person_name, run_id, model as provider,
                  failed, error, cost / 1e6::float8 as "cost_usd!", created_at
           from model_calls
           where agent = $1 and ($2::bigint is null or person_id = $2)
             and ($3::bigint is null or id < $3)
           order by id desc limit $4"#,
        SEARCH,
        filter.person,
        window.after,
        window.limit,
    );
    Ok(paging.page(searches.fetch_all(&mut *tx).await?, |search| search.id))
}

#[derive(Serialize, ToSchema)]
struct WebAccess {
    /// `WEB_ACCESS`, which covers searches, links and the weather.
    enabled: bool,
    /// Null if nothing can search.
    search_provider: Option<String>,
}

/// Show whether the web is used, and who answers searches
#[utoipa::path(get, path = "/web", tag = "Service",
    responses((status = 200, description = "As this copy is set up", body = WebAccess)))]
async fn get_web_access(State(services): State<Shared>) -> ApiResult<Json<WebAccess>> {
    let enabled = services.config.web.is_on;
    let searcher = if enabled { clients::of(&services).await?.searcher.as_ref() } else { None };
    Ok(Json(WebAccess { enabled, search_provider: searcher.map(|it| it.name().to_owned()) }))
}
