//! Makes a request safe to repeat. The key commits with the change, under the person's lock, so of
//! any number of copies of a request one acts and all get its reply.

use axum::{
    extract::FromRequestParts,
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};
use utoipa::IntoParams;

use super::{
    change::Change,
    problem::{ApiResult, Problem},
    rows::{Answered, KEPT_FOR, idempotency},
};
use crate::http::Shared;

const LONGEST_KEY: usize = 255;

#[derive(IntoParams)]
#[into_params(parameter_in = Header)]
pub struct Idempotency {
    /// For a day, repeating the request with this key does nothing and gets the first reply.
    #[param(rename = "Idempotency-Key", nullable = false, min_length = 1, max_length = 255)]
    key: Option<String>,
}

impl FromRequestParts<Shared> for Idempotency {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &Shared) -> ApiResult<Self> {
        match parts.headers.get("idempotency-key").map(|key| key.to_str()) {
            None => Ok(Self { key: None }),
            Some(Ok(key)) if (1..=LONGEST_KEY).contains(&key.len()) => {
                Ok(Self { key: Some(key.into()) })
            }
            Some(_) => Err(Problem::new(
                StatusCode::BAD_REQUEST,
                format!("An Idempotency-Key holds 1 to {LONGEST_KEY} ASCII characters."),
            )),
        }
    }
}

impl Idempotency {
    /// The request `body` to do `action`, which is answered with `status`.
    pub fn of(self, action: &'static str, body: &impl Serialize, status: StatusCode) -> Once {
        let digest = Sha256::digest(json!([action, body]).to_string()).to_vec();
        Once { key: self.key, action, digest, status }
    }
}

pub struct Once {
    key: Option<String>,
    action: &'static str,
    digest: Vec<u8>,
    status: StatusCode,
}

impl Once {
    /// The first reply, if this is a repeat.
    pub async fn replay(&self, change: &mut Change<'_>) -> ApiResult<Option<Response>> {
        let Some(key) = &self.key else { return Ok(None) };
        let since = change.operator.services.clock.now() - KEPT_FOR;
        match idempotency::find(&mut change.tx, change.person.id, key, since).await? {
            None => Ok(None),
            Some(first) if first.digest == self.digest => {
                let replayed = [("idempotent-replayed", "true")];
                Ok(Some((self.status, replayed, axum::Json(first.response)).into_response()))
            }
            Some(_) => Err(Problem::invalid("That Idempotency-Key was used for another request.")),
        }
    }

    /// Commits the change, and keeps its reply for any repeat.
    pub async fn commit(
        self,
        mut change: Change<'_>,
        summary: &str,
        reply: impl Serialize,
    ) -> ApiResult<Response> {
        let answered = Answered { digest: self.digest, response: json!(reply) };
        if let Some(key) = &self.key {
            let now = change.operator.services.clock.now();
            idempotency::insert(&mut change.tx, change.person.id, key, &answered, now).await?;
        }
        change.commit(self.action, summary).await?;
        Ok((self.status, axum::Json(answered.response)).into_response())
    }
}
