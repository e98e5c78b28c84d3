//! Refuses a query parameter that the route's entry in the OpenAPI document does not list.
//! Ignoring `?persn=2` would answer with everyone's rows.

use std::sync::{Arc, OnceLock};

use axum::{
    extract::{Request, State},
    http::StatusCode,
    middleware::Next,
    response::{IntoResponse, Response},
};
use url::form_urlencoded;
use utoipa::openapi::{
    RefOr,
    path::{Parameter, ParameterIn},
};
use utoipa_axum::router::UtoipaMethodRouter;

use super::problem::Problem;
use crate::{base::clip, http::Shared};

const LONGEST_NAME: usize = 100;

/// The parameters that one route takes. They are read from its entry at the first request with any.
pub struct Known {
    entry: Option<Entry>,
    names: OnceLock<Vec<String>>,
}

impl Known {
    /// A route with no entry takes none.
    pub fn of(entry: Option<Entry>) -> Arc<Self> {
        Arc::new(Self { entry, names: OnceLock::new() })
    }

    fn names(&self) -> &[String] {
        self.names.get_or_init(|| self.entry.map(query_parameters).unwrap_or_default())
    }
}

fn query_parameters(entry: Entry) -> Vec<String> {
    let (_, paths, _) = entry();
    let operations =
        paths.paths.into_values().flat_map(|it| [it.get, it.post, it.put, it.patch, it.delete]);
    let parameters = operations.flatten().flat_map(|it| it.parameters.unwrap_or_default());
    parameters.filter_map(name_in_query).collect()
}

fn name_in_query(parameter: RefOr<Parameter>) -> Option<String> {
    match parameter {
        RefOr::T(it) if it.parameter_in == ParameterIn::Query => Some(it.name),
        _ => None,
    }
}

pub async fn refuse(State(known): State<Arc<Known>>, request: Request, next: Next) -> Response {
    let query = request.uri().query().unwrap_or_default();
    let mut given = form_urlencoded::parse(query.as_bytes()).map(|(name, _)| name.into_owned());
    let Some(unknown) = given.find(|name| !known.names().contains(name)) else {
        return next.run(request).await;
    };
    let taken = if known.names().is_empty() { "none".into() } else { known.names().join(", ") };
    let name = clip(&unknown, LONGEST_NAME);
    let detail = format!("Unknown query parameter `{name}`. This route takes {taken}.");
    Problem::new(StatusCode::BAD_REQUEST, detail).into_response()
}

pub type Entry = fn() -> UtoipaMethodRouter<Shared>;
