//! What each model call may cost and what it used. [`super::ledger`] stores both.

use chrono::{DateTime, NaiveDate, Utc};
use serde::Serialize;

use crate::{
    base::{Money, PersonId, RunId},
    llm::Attempt,
};

/// What a model call may cost, set aside while it is in flight.
#[derive(Clone, Serialize)]
pub struct Hold {
    pub person: PersonId,
    pub run: Option<RunId>,
    #[serde(skip)]
    pub day: NaiveDate,
    pub agent: String,
    #[serde(skip)]
    pub model: String,
    #[serde(skip)]
    pub estimate: Money,
}

#[derive(Serialize)]
pub struct ModelCall {
    #[serde(flatten)]
    pub hold: Hold,
    pub path: String,
    /// The model that answered, which may not be the one that the hold was for.
    pub answered_by: String,
    pub failed: bool,
    /// For the operator alone. It may quote the person.
    pub error: Option<String>,
    /// Passed apart from the JSON, which Postgres would have to parse.
    #[serde(skip)]
    pub attempts: Vec<Attempt>,
    pub input_tokens: i32,
    pub output_tokens: i32,
    pub cache_read_tokens: i32,
    pub cache_write_tokens: i32,
    pub cost: Money,
    pub milliseconds: i32,
    pub at: DateTime<Utc>,
}
