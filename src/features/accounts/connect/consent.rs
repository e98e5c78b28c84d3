//! The trip to a provider's own page and back. A `state` works once and only with its own link and
//! provider. The code that comes back is worthless without the verifier, which never leaves this server.

use anyhow::Context;
use axum::{
    extract::{Path, Query, State},
    response::{IntoResponse, Redirect, Response},
};
use serde::Deserialize;
use url::Url;

use super::visit::Visit;
use crate::{
    base::without_nul,
    connectors::{AccountError, ConsentFlow, provider},
    engine::Services,
    features::accounts::connect_links,
    http::{Shared, page::Problem},
};

pub async fn leave(
    visit: &Visit<'_>,
    kind: &str,
    flow: &dyn ConsentFlow,
) -> Result<Response, Problem> {
    let Visit { services, link, .. } = visit;
    if !connect_links::count_try(&mut *services.conn().await?, &link.token).await? {
        return Err(Problem::Closed);
    }
    let callback = callback_url(services, kind)?;
    let consent = match flow.consent(&callback).await {
        Ok(consent) => consent,
        Err(error) => {
            return visit.setback(phrase!(connect_page_sign_in_failed, name = flow.name(), error));
        }
    };
    let verifier = services.keyring.vault.seal(link.person, &consent.verifier);
    let conn = &mut *services.conn().await?;
    let state = bound(kind, &consent.state);
    connect_links::begin_consent(conn, &link.token, &state, &verifier).await?;
    Ok(Redirect::to(consent.url.as_str()).into_response())
}

#[derive(Deserialize)]
pub struct Callback {
    #[serde(default)]
    state: String,
    /// Missing when the person said no.
    code: Option<String>,
    iss: Option<String>,
}

pub async fn callback(
    State(services): State<Shared>,
    Path(kind): Path<String>,
    Query(answer): Query<Callback>,
) -> Result<Response, Problem> {
    let flow = services.keyring.consent_flow(&kind).ok_or(Problem::Closed)?;
    let (state, name) = (bound(&kind, &without_nul(&answer.state)), flow.name());
    let begun = connect_links::end_consent(&mut *services.conn().await?, &state).await?;
    let (token, verifier) = begun.ok_or(Problem::Closed)?;
    let visit = Visit::open(&services, &token).await?;
    let verifier = services.keyring.vault.open(visit.link.person, &verifier);
    let (Some(code), Some(verifier)) = (answer.code, verifier) else {
        return visit.setback(phrase!(connect_page_denied, name));
    };
    if let Err(error) = flow.check_issuer(&verifier, answer.iss.as_deref()) {
        return visit.setback(phrase!(connect_page_sign_in_failed, name, error));
    }
    match flow.complete(&code, &verifier, &callback_url(&services, &kind)?).await {
        Ok(credentials) => {
            visit.connect(&services.keyring.seal(visit.link.person, credentials)).await
        }
        Err(AccountError::Reconnect) => visit.setback(phrase!(connect_page_too_late, name)),
        Err(error) => visit.setback(phrase!(connect_page_sign_in_failed, name, error)),
    }
}

/// The `state` as it is stored, so that one provider's answer cannot end another's sign-in.
fn bound(kind: &str, state: &str) -> String {
    format!("{kind} {state}")
}

fn callback_url(services: &Services, kind: &str) -> anyhow::Result<Url> {
    services.link(&provider::callback_path(kind)).parse().context("cannot make a callback address")
}
