//! Asks a provider whether a model still exists. That also proves the key, and costs no tokens.

use chrono::{NaiveDate, Utc};
use reqwest::Method;
use serde_json::Value;

use super::{endpoint::Endpoint, error::ModelError, failure::ModelFailure};

/// Where a model stands with its provider.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lifecycle {
    Active,
    Deprecated { retires_on: Option<NaiveDate> },
    Retired,
}

pub(super) async fn look_up(endpoint: &Endpoint, model: &str) -> Result<Lifecycle, ModelFailure> {
    let path = format!("models/{model}");
    let entry = match endpoint.exchange(Method::GET, &path, &|http| http).await {
        Err(failure) if failure.cause == ModelError::UnknownModel => {
            listed(endpoint, model).await?.ok_or(failure)?
        }
        entry => entry?,
    };
    // Anthropic names a state and a time. OpenAI gives only a date, once it has announced one.
    Ok(match (entry["lifecycle"].as_str(), day(&entry["shutdown_date"])) {
        (Some("retired"), _) => Lifecycle::Retired,
        (Some("deprecated"), _) => Lifecycle::Deprecated { retires_on: day(&entry["retires_at"]) },
        (_, Some(end)) if end < Utc::now().date_naive() => Lifecycle::Retired,
        (_, retires_on @ Some(_)) => Lifecycle::Deprecated { retires_on },
        _ => Lifecycle::Active,
    })
}

/// Some servers only list their models, and llama.cpp serves its one model under any name.
async fn listed(endpoint: &Endpoint, model: &str) -> Result<Option<Value>, ModelFailure> {
    let list = endpoint.exchange(Method::GET, "models", &|http| http).await?;
    let mut entries = list["data"].as_array().into_iter().flatten();
    Ok(entries.find(|entry| entry["id"] == model || entry["owned_by"] == "llamacpp").cloned())
}

/// Of a date, or of a time that starts with one.
fn day(value: &Value) -> Option<NaiveDate> {
    NaiveDate::parse_and_remainder(value.as_str()?, "%Y-%m-%d").ok().map(|(day, _)| day)
}
