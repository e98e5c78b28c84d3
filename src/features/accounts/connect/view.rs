//! What the connect page shows. It works without script, and never shows a secret.

use askama::Template;
use axum::{
    http::StatusCode,
    response::{IntoResponse, Response},
};

use super::{
    form::{Entry, Fault},
    presets::{PRESETS, Preset},
};
use crate::{
    connectors::{Account, ConsentFlow, accounts, imap::Security},
    engine::Services,
    features::accounts::{actions::uses, connect_links::Link},
    http::page::Document,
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
    entry: &'a Entry,
    faults: &'a [Fault],
    unfolded: bool,
    securities: &'a [(Security, &'a str, &'a str)],
}

#[derive(Template)]
#[template(path = "features/accounts/connect/ending.html")]
struct Ending<'a> {
    connected: bool,
    title: &'a str,
    words: &'a str,
    next: &'a str,
    retry: Option<String>,
}

pub async fn choice(services: &Services, link: &Link) -> Page {
    let last_four = |phone: &str| phone.get(phone.len().saturating_sub(4)..).map(str::to_owned);
    let choice = Choice {
        ending: link.address.phone().and_then(last_four),
        flows: services.keyring.consent_flows().collect(),
        presets: &PRESETS,
        accounts: accounts::of_person(&mut *services.conn().await?, link.person).await?,
    };
    Ok(document("Connect your mail and calendar", &choice)?.into_response())
}

pub fn form(
    services: &Services,
    preset: &Preset,
    entry: &Entry,
    faults: &[Fault],
    status: StatusCode,
) -> Page {
    let securities = [
        (Security::Tls, "tls", "TLS"),
        (Security::StartTls, "starttls", "STARTTLS"),
        (Security::None, "none", "None"),
    ];
    let offered = if services.config.allow_private_hosts { 3 } else { 2 };
    let unfolded = preset.guide.is_none() || faults.iter().any(|fault| fault.in_servers);
    let form = Form { preset, entry, faults, unfolded, securities: &securities[..offered] };
    let document = document("Connect with an app password", &form)?;
    Ok((status, document.script(include_str!("form.js"))).into_response())
}

pub fn done(account: &Account, resumed: bool) -> Page {
    let words = format!("I can now use {} for {}.", account.address, uses(account));
    let next = match resumed {
        true => "I am carrying on with what you asked. You can close this page.",
        false => "You can close this page and go back to our conversation.",
    };
    Ending { connected: true, title: "Connected", words: &words, next, retry: None }
        .respond(StatusCode::OK)
}

/// Nothing was stored, and the link is still open.
pub fn setback(retry: String, words: &str) -> Page {
    Ending { connected: false, title: "Not connected", words, next: "", retry: Some(retry) }
        .respond(StatusCode::UNPROCESSABLE_ENTITY)
}

pub fn closed() -> Page {
    let (title, next) = ("This link has closed", "Text me /connect for a new one.");
    let words = "A link lasts an hour, connects one account and allows ten tries at a password.";
    Ending { connected: false, title, words, next, retry: None }.respond(StatusCode::NOT_FOUND)
}

pub fn failed() -> Page {
    let (title, words) = ("Something went wrong", "The fault is on my side.");
    Ending { connected: false, title, words, next: "Please try again in a minute.", retry: None }
        .respond(StatusCode::INTERNAL_SERVER_ERROR)
}

impl Ending<'_> {
    fn respond(self, status: StatusCode) -> Page {
        Ok((status, document(self.title, &self)?).into_response())
    }
}

fn document(title: &str, body: &impl Template) -> askama::Result<Document> {
    Ok(Document::new(title, body)?.style(include_str!("connect.css")))
}

pub enum Problem {
    /// The same for a link that expired, was used or never was.
    Closed,
    Failed(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for Problem {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let page = match self {
            Self::Closed => closed(),
            Self::Failed(error) => {
                tracing::error!("the connect page failed: {error:#}");
                failed()
            }
        };
        page.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
    }
}
