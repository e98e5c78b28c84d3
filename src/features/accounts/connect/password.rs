//! Checks an app password against every server that it is for, and stores it only if all take it.

use axum::{
    Form,
    extract::{Path, Query, State},
    http::StatusCode,
    response::Response,
};

use super::{
    form::{Fault, FormValues, SignIn},
    presets::{OTHER, Pick, Preset},
    view,
    visit::Visit,
};
use crate::{
    base::Words,
    connectors::{AccountError, Protocol},
    features::accounts::connect_links,
    http::{Shared, page::Problem},
};

pub async fn submit(
    State(services): State<Shared>,
    Path(token): Path<String>,
    Query(pick): Query<Pick>,
    Form(entry): Form<FormValues>,
) -> Result<Response, Problem> {
    let visit = Visit::open(&services, &token).await?;
    let preset = Preset::named(&pick.with).unwrap_or(&OTHER);
    let again = |faults: &[Fault]| {
        view::form(
            visit.services,
            &visit.locale,
            preset,
            &entry,
            faults,
            StatusCode::UNPROCESSABLE_ENTITY,
        )
    };
    let SignIn { address, servers, password } = match entry.read() {
        Ok(sign_in) => sign_in,
        Err(fault) => return again(&[fault]),
    };
    if !connect_links::count_try(&mut *services.conn().await?, &token).await? {
        return Err(Problem::Closed);
    }
    let keyring = &services.keyring;
    let account = keyring.seal(visit.link.person, servers.credentials(address.as_str(), password));
    match faults(&entry, keyring.check(&account).await?).as_slice() {
        [] => visit.connect(&account).await,
        faults => again(faults),
    }
}

fn faults(entry: &FormValues, failures: Vec<(Protocol, AccountError)>) -> Vec<Fault> {
    let (turned_down, others): (Vec<_>, Vec<_>) =
        failures.into_iter().partition(|(_, error)| *error == AccountError::Reconnect);
    let names = turned_down.iter().map(|&(protocol, _)| name(protocol));
    let password = names
        .reduce(|others, last| Words::list([others, last]))
        .map(|servers| Fault::in_sign_in(phrase!(connect_page_turned_down, servers)));
    let servers = others.into_iter().map(|(protocol, error)| {
        let place = entry.place_of(protocol);
        let cause = match error {
            AccountError::Unavailable => phrase!(connect_page_no_server, place),
            AccountError::NotFound => phrase!(connect_page_none_there, place),
            other => Words::from(&other),
        };
        Fault::in_servers(phrase!(connect_page_check_failed, server = name(protocol), cause))
    });
    password.into_iter().chain(servers).collect()
}

fn name(protocol: Protocol) -> Words {
    match protocol {
        Protocol::Imap => phrase!(connect_page_incoming),
        Protocol::Smtp => phrase!(connect_page_outgoing),
        Protocol::CalDav => phrase!(connect_page_the_calendar),
    }
}
