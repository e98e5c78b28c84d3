//! Checks an app password against every server that it is for, and stores it only if all take it.

use axum::{
    Form,
    extract::{Path, Query, State},
    http::StatusCode,
    response::Response,
};

use super::{
    form::{Entry, Fault, SignIn},
    presets::{OTHER, Pick, Preset},
    view::{self, Problem},
    visit::Visit,
};
use crate::{
    connectors::{AccountError, Protocol},
    features::accounts::connect_links,
    http::Shared,
};

/// So that a link cannot serve to guess passwords or to probe hosts.
const MOST_TRIES: i32 = 10;

pub async fn submit(
    State(services): State<Shared>,
    Path(token): Path<String>,
    Query(pick): Query<Pick>,
    Form(entry): Form<Entry>,
) -> Result<Response, Problem> {
    let visit = Visit::open(&services, &token).await?;
    let preset = Preset::named(&pick.with).unwrap_or(&OTHER);
    let again = |faults: &[Fault]| {
        view::form(&services, preset, &entry, faults, StatusCode::UNPROCESSABLE_ENTITY)
    };
    let SignIn { address, servers, password } = match entry.read() {
        Ok(sign_in) => sign_in,
        Err(fault) => return again(&[fault]),
    };
    if !connect_links::count_try(&mut *services.conn().await?, &token, MOST_TRIES).await? {
        return Err(Problem::Closed);
    }
    let keyring = &services.keyring;
    let account = keyring.seal(visit.link.person, servers.credentials(address.as_str(), password));
    match faults(&entry, keyring.check(&account).await?).as_slice() {
        [] => visit.connect(&account).await,
        faults => again(faults),
    }
}

fn faults(entry: &Entry, failures: Vec<(Protocol, AccountError)>) -> Vec<Fault> {
    let (turned_down, others): (Vec<_>, Vec<_>) =
        failures.into_iter().partition(|(_, error)| *error == AccountError::Reconnect);
    let names: Vec<_> = turned_down.iter().map(|&(protocol, _)| name(protocol)).collect();
    let password = (!names.is_empty()).then(|| {
        Fault::in_sign_in(format!(
            "That address and password were turned down for {}. \
             It must be an app password, not the one you sign in with.",
            names.join(" and ")
        ))
    });
    let servers = others.into_iter().map(|(protocol, error)| {
        let place = entry.place_of(protocol);
        let cause = match error {
            AccountError::Unavailable => format!(
                "no working server was found at {place}. Check that address for mistakes. If it is \
                 right, the server is down"
            ),
            AccountError::NotFound => format!("there is none at {place}. Check that address"),
            other => other.to_string(),
        };
        Fault::in_servers(format!("The check of {} failed: {cause}.", name(protocol)))
    });
    password.into_iter().chain(servers).collect()
}

fn name(protocol: Protocol) -> &'static str {
    match protocol {
        Protocol::Imap => "incoming mail",
        Protocol::Smtp => "outgoing mail",
        Protocol::CalDav => "the calendar",
    }
}
