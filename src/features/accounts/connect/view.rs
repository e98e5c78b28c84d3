//! What the connect page shows. It works without script, and never shows a secret.

use askama::Template;
use axum::{
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};

use super::{
    form::{Fault, FormValues},
    presets::{PRESETS, Preset},
};
use crate::{
    base::{Locale, Words},
    connectors::{Account, ConsentFlow, accounts, imap::Security},
    engine::Services,
    features::accounts::{actions::uses, connect_links::Link, waiting_requests},
    http::page::{Document, Problem, Unexplained, browser_locale},
};

type Page = Result<Response, Problem>;

#[derive(Template)]
#[template(path = "features/accounts/connect/choice.html")]
struct Choice<'a> {
    /// The last digits of the phone, so that nobody takes a forwarded link for their own.
    ending: Option<String>,
    flows: Vec<(&'a str, &'a dyn ConsentFlow)>,
    presets: &'static [&'static Preset],
    accounts: Vec<Account>,
}

#[derive(Template)]
#[template(path = "features/accounts/connect/form.html")]
struct Form<'a> {
    preset: &'a Preset,
    entry: &'a FormValues,
    faults: &'a [Fault],
    unfolded: bool,
    securities: &'a [(Security, &'a str, Words)],
}

#[derive(Template)]
#[template(path = "features/accounts/connect/ending.html")]
struct Ending {
    connected: bool,
    title: Words,
    words: Words,
    next: Words,
    retry: Option<String>,
}

pub async fn choice(services: &Services, link: &Link, locale: &Locale) -> Page {
    let last_four = |phone: &str| phone.get(phone.len().saturating_sub(4)..).map(str::to_owned);
    let awaited = waiting_requests::servers(&mut *services.conn().await?, link.thread).await?;
    let mut flows = services.keyring.consent_flows();
    // The server may have asked another copy for the sign-in, or this one before it restarted.
    flows.retain(|(_, flow)| flow.is_offered() || awaited.contains(&flow.name().to_lowercase()));
    let choice = Choice {
        ending: link.address.phone().and_then(last_four),
        flows,
        presets: &PRESETS,
        accounts: accounts::of_person(&mut *services.conn().await?, link.person).await?,
    };
    Ok(document(locale, &phrase!(connect_page_title), &choice)?.into_response())
}

pub fn form(
    services: &Services,
    locale: &Locale,
    preset: &Preset,
    entry: &FormValues,
    faults: &[Fault],
    status: StatusCode,
) -> Page {
    let securities = [
        (Security::Tls, "tls", Words::from("TLS")),
        (Security::StartTls, "starttls", Words::from("STARTTLS")),
        (Security::None, "none", phrase!(connect_page_unencrypted)),
    ];
    let offered = if services.config.allow_private_hosts { 3 } else { 2 };
    let unfolded = preset.guide.is_none() || faults.iter().any(|fault| fault.in_servers);
    let form = Form { preset, entry, faults, unfolded, securities: &securities[..offered] };
    let document = document(locale, &phrase!(connect_page_form_title), &form)?;
    Ok((status, document.script(include_str!("form.js"))).into_response())
}

pub fn done(locale: &Locale, account: &Account, resumed: bool) -> Page {
    let words = phrase!(connect_page_can_use, address = account.address, uses = uses(account));
    let next = match resumed {
        true => phrase!(connect_page_carrying_on),
        false => phrase!(connect_page_go_back),
    };
    Ending { connected: true, title: phrase!(connect_page_connected), words, next, retry: None }
        .respond(locale, StatusCode::OK)
}

/// Nothing was stored, and the link is still open.
pub fn setback(locale: &Locale, retry: String, words: Words) -> Page {
    let (title, next) = (phrase!(connect_page_not_connected), Words::default());
    Ending { connected: false, title, words, next, retry: Some(retry) }
        .respond(locale, StatusCode::UNPROCESSABLE_ENTITY)
}

/// Gives a [`Problem`] its page.
pub async fn explain(request: HeaderMap, response: Response) -> Response {
    let Some(&mark) = response.extensions().get::<Unexplained>() else { return response };
    let [title, words, next] = match mark {
        Unexplained::Closed => [
            phrase!(connect_page_closed),
            phrase!(connect_page_closed_why),
            phrase!(connect_page_closed_next),
        ],
        Unexplained::Failed => [
            phrase!(connect_page_failed),
            phrase!(connect_page_failed_why),
            phrase!(connect_page_failed_next),
        ],
    };
    Ending { connected: false, title, words, next, retry: None }
        .respond(&browser_locale(&request), response.status())
        .unwrap_or(response)
}

impl Ending {
    fn respond(self, locale: &Locale, status: StatusCode) -> Page {
        Ok((status, document(locale, &self.title, &self)?).into_response())
    }
}

fn document(locale: &Locale, title: &Words, body: &impl Template) -> askama::Result<Document> {
    Ok(Document::in_locale(locale, title, body)?.style(include_str!("connect.css")))
}
