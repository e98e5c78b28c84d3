//! The trip to Google and back. A `state` works once and only with its own link, and the code that
//! comes back is worthless without the verifier, which never leaves this server.

use anyhow::Context;
use axum::{
    extract::{Query, State},
    response::{IntoResponse, Redirect, Response},
};
use secrecy::SecretString;
use serde::Deserialize;
use url::Url;

use super::{
    view,
    visit::{Problem, Visit},
};
use crate::{
    base::without_nul,
    connectors::{
        Account, AccountError,
        google::{CALLBACK, Google, Permission},
    },
    engine::Services,
    features::accounts::connect_links,
    http::Shared,
};

pub async fn leave(visit: &Visit<'_>, google: &Google) -> Result<Response, Problem> {
    let Visit { services, link } = visit;
    let consent = google.consent(&callback_url(services)?);
    let verifier = services.keyring.vault.seal(link.person, &consent.verifier);
    let conn = &mut *services.conn().await?;
    connect_links::begin_consent(conn, &link.token, &consent.state, &verifier).await?;
    Ok(Redirect::to(consent.url.as_str()).into_response())
}

#[derive(Deserialize)]
pub struct Callback {
    #[serde(default)]
    state: String,
    /// Missing when the person said no.
    code: Option<String>,
}

pub async fn callback(
    State(services): State<Shared>,
    Query(answer): Query<Callback>,
) -> Result<Response, Problem> {
    let google = services.keyring.google.as_ref().ok_or(Problem::Closed)?;
    let state = without_nul(&answer.state);
    let begun = connect_links::end_consent(&mut *services.conn().await?, &state).await?;
    let (token, verifier) = begun.ok_or(Problem::Closed)?;
    let visit = Visit::open(&services, &token).await?;
    let verifier = services.keyring.vault.open(visit.link.person, &verifier);
    let (Some(code), Some(verifier)) = (answer.code, verifier) else {
        return view::setback(&visit, "Google did not give me access, so nothing has changed.");
    };
    match granted(&visit, google, &code, &verifier, &callback_url(&services)?).await {
        Ok(account) => visit.connect(&account).await,
        Err(AccountError::Reconnect) => view::setback(&visit, "Google's answer came too late."),
        Err(error) => view::setback(&visit, &format!("Signing in to Google failed: {error}.")),
    }
}

async fn granted(
    visit: &Visit<'_>,
    google: &Google,
    code: &str,
    verifier: &SecretString,
    callback: &Url,
) -> Result<Account, AccountError> {
    let grant = google.exchange(code, verifier, callback).await?;
    let useful = [Permission::ReadMail, Permission::SendMail, Permission::Events];
    if !useful.iter().any(|scope| grant.scopes.contains(scope)) {
        return Err(AccountError::refused("neither mail nor calendar was ticked"));
    }
    let address = google.address_of(&grant).await?;
    Ok(visit.services.keyring.google_account(visit.link.person, address.as_str(), &grant))
}

fn callback_url(services: &Services) -> anyhow::Result<Url> {
    services.link(CALLBACK).parse().context("cannot make Google's callback address")
}
