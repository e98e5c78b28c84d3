//! Errors as RFC 9457 problem documents. What went wrong inside is logged, and never shown.

use axum::{
    Json,
    body::to_bytes,
    http::{
        StatusCode,
        header::{CONTENT_LENGTH, CONTENT_TYPE},
    },
    response::{IntoResponse, Response},
};
use serde::Serialize;
use utoipa::ToSchema;

use super::rejection;
use crate::{base::BadAddress, engine::tool::ActionError, http::BODY_LIMIT, when::Refusal};

pub const MEDIA_TYPE: &str = "application/problem+json";
/// In bytes. A rejection may quote the request, with escapes.
const LONGEST_REJECTION: usize = 8 * BODY_LIMIT;

pub type ApiResult<T> = Result<T, Problem>;

/// An error, as RFC 9457 defines it.
#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    /// Always `about:blank`: the status says what kind of problem it is.
    r#type: &'static str,
    title: &'static str,
    status: u16,
    /// What was wrong, in words for a person.
    detail: String,
}

impl Problem {
    pub fn new(status: StatusCode, detail: impl Into<String>) -> Self {
        let title = status.canonical_reason().unwrap_or("Error");
        Self { r#type: "about:blank", title, status: status.as_u16(), detail: detail.into() }
    }

    pub fn invalid(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, detail)
    }

    pub fn conflict(detail: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, detail)
    }

    pub fn not_found() -> Self {
        Self::new(StatusCode::NOT_FOUND, "Nothing was found by that id.")
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        (status, [(CONTENT_TYPE, MEDIA_TYPE)], Json(self)).into_response()
    }
}

impl From<anyhow::Error> for Problem {
    fn from(error: anyhow::Error) -> Self {
        let cause = error.downcast_ref::<sqlx::Error>();
        let code = cause.and_then(|it| it.as_database_error()?.code());
        // The first two characters of Postgres's code are its class.
        let is_outage = match (cause, code.as_deref().and_then(|code| code.get(..2))) {
            (Some(sqlx::Error::RowNotFound), _) => return Self::not_found(),
            (_, Some("22")) => return Self::invalid("A value is out of range or holds a NUL."),
            (Some(sqlx::Error::Io(_) | sqlx::Error::PoolTimedOut | sqlx::Error::PoolClosed), _)
            | (_, Some("08" | "53" | "55" | "57")) => true,
            _ => error.is::<tokio::time::error::Elapsed>(),
        };
        tracing::error!("an admin request failed: {error:#}");
        match is_outage {
            true => Self::new(StatusCode::SERVICE_UNAVAILABLE, "The database is not answering."),
            false => Self::new(StatusCode::INTERNAL_SERVER_ERROR, "That failed. The log says why."),
        }
    }
}

impl From<sqlx::Error> for Problem {
    fn from(error: sqlx::Error) -> Self {
        anyhow::Error::from(error).into()
    }
}

impl From<ActionError> for Problem {
    fn from(error: ActionError) -> Self {
        match error {
            ActionError::Refused(reason) | ActionError::Told(reason) => Self::invalid(reason),
            ActionError::Failed(error) => error.into(),
        }
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        Self::invalid(refusal.to_string())
    }
}

impl From<BadAddress> for Problem {
    fn from(error: BadAddress) -> Self {
        Self::invalid(format!("That is {error}."))
    }
}

/// Rewrites the plain-text errors of axum's router and extractors as problems.
pub async fn from_rejection(response: Response) -> Response {
    let status = response.status();
    let is_problem = response.headers().get(CONTENT_TYPE).is_some_and(|it| it == MEDIA_TYPE);
    if !status.is_client_error() || is_problem {
        return response;
    }
    let (mut head, body) = response.into_parts();
    let reason = to_bytes(body, LONGEST_REJECTION).await.unwrap_or_default();
    let reason = rejection::in_plain_words(&String::from_utf8_lossy(&reason));
    let detail = reason.unwrap_or_else(|| match status {
        StatusCode::NOT_FOUND => "There is no such route.".into(),
        StatusCode::METHOD_NOT_ALLOWED => "This route does not take that method.".into(),
        _ => "The request could not be read.".into(),
    });
    head.headers.remove(CONTENT_TYPE);
    head.headers.remove(CONTENT_LENGTH);
    (head.headers, Problem::new(status, detail)).into_response()
}
