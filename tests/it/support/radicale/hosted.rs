//! Radicale behind a front that adds what hosted servers have and it lacks: a default calendar,
//! shared calendars, several addresses, and iCloud's refusal of an event without an end.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use axum::{
    Router,
    extract::State,
    http::{HeaderMap, Method, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use textaide::base::HostGuard;
use url::Url;

use super::{HOME, Radicale, USER};
use crate::support::serve_to_the_end;

/// The ids of two more calendars. iCloud names all but the first by a UUID.
pub const FAMILY: &str = "0A6F3C1E-5B7D-4E21-9C48-2D90B7E1F356";
pub const WORK: &str = "7C2E9B40-1D8A-4F63-B5E7-48A1C3D6F092";
/// The address that the server marks as preferred, which is not the first that it lists.
pub const PREFERRED: &str = "ann@home.example";

#[derive(Clone, Copy, PartialEq)]
pub enum Host {
    /// Names the default calendar in the inbox, and marks a shared one in its type.
    ICloud,
    /// Names the default calendar in the principal, and lists who a calendar is shared with.
    Nextcloud,
}

struct Front {
    radicale: Url,
    host: Host,
    default: Option<&'static str>,
}

impl Radicale {
    /// An account with Home, Work, and Family, which its owner shares with others.
    pub async fn hosted(host: Host, default: Option<&'static str>) -> Self {
        let mut server = Self::start().await;
        server.add_calendar(FAMILY, "Family", "VEVENT").await;
        server.add_calendar(WORK, "Work", "VEVENT").await;
        let front = Arc::new(Front { radicale: server.url.clone(), host, default });
        server.url = serve_to_the_end(Router::new().fallback(answer).with_state(front)).await;
        server
    }

    /// From now on a PUT is never answered, though it may be stored. Gives the count of them.
    pub async fn stall_writes(&mut self, are_stored: bool) -> Arc<AtomicUsize> {
        let (radicale, writes) = (self.url.clone(), Arc::new(AtomicUsize::new(0)));
        let count = writes.clone();
        let stall = move |method: Method, uri: Uri, headers: HeaderMap, body: String| {
            let (radicale, count) = (radicale.clone(), count.clone());
            async move {
                let is_write = method == Method::PUT;
                let passing = pass_on(&radicale, (method, uri, headers), body);
                if !is_write {
                    return passing.await;
                }
                if are_stored {
                    passing.await;
                }
                count.fetch_add(1, Ordering::SeqCst);
                std::future::pending::<Response>().await
            }
        };
        self.url = serve_to_the_end(Router::new().fallback(stall)).await;
        writes
    }
}

async fn answer(
    State(front): State<Arc<Front>>,
    (method, uri, headers): (Method, Uri, HeaderMap),
    body: String,
) -> Response {
    if method == "PROPFIND" {
        let responses = front.properties(uri.path(), &body);
        let body = format!("<multistatus xmlns='DAV:'>{responses}</multistatus>");
        return (StatusCode::MULTI_STATUS, body).into_response();
    }
    let lacks_end = body.split("BEGIN:VEVENT").skip(1).any(|event| !event.contains("\nDTEND"));
    if method == Method::PUT && front.host == Host::ICloud && lacks_end {
        return StatusCode::BAD_REQUEST.into_response();
    }
    pass_on(&front.radicale, (method, uri, headers), body).await
}

async fn pass_on(
    radicale: &Url,
    (method, uri, headers): (Method, Uri, HeaderMap),
    body: String,
) -> Response {
    let url = radicale.join(uri.path()).unwrap();
    let request = HostGuard::new(true).unwrap().request(method, url).unwrap();
    let reply = request.headers(headers).body(body).send().await.unwrap();
    (reply.status(), reply.headers().clone(), reply.bytes().await.unwrap()).into_response()
}

impl Front {
    /// The responses for `path`, with only the properties that were `asked` for.
    fn properties(&self, path: &str, asked: &str) -> String {
        let response = |path: &str, properties: &[(&str, String)]| {
            let wanted = properties.iter().filter(|(name, _)| asked.contains(name));
            let found: Vec<_> = wanted.map(|(name, it)| format!("<{name}>{it}</{name}>")).collect();
            let found = found.concat();
            format!("<response>{}<propstat><prop>{found}</prop></propstat></response>", href(path))
        };
        let default_on = |host| {
            let id = self.default.filter(|_| self.host == host);
            let link = id.map(|id| href(&format!("/{USER}/{id}/")));
            ("schedule-default-calendar-URL", link.unwrap_or_default())
        };
        let calendar = |(id, name): (&str, &str)| {
            let (mark, invited) = match self.host {
                _ if id != FAMILY => ("", ""),
                Host::ICloud => ("<shared-owner xmlns='http://calendarserver.org/ns/'/>", ""),
                Host::Nextcloud => ("", "<user><href>principal:principals/users/jo</href></user>"),
            };
            let properties = [
                ("resourcetype", format!("<collection/><calendar/>{mark}")),
                ("displayname", name.to_owned()),
                ("owner", href("/principal/")),
                ("invite", invited.to_owned()),
            ];
            response(&format!("/{USER}/{id}/"), &properties)
        };
        let addresses = format!(
            "<href>mailto:ann@old.example</href><href preferred='1'>mailto:{PREFERRED}</href>"
        );
        let principal = [
            ("current-user-principal", href("/principal/")),
            ("calendar-home-set", href(&format!("/{USER}/"))),
            ("calendar-user-address-set", addresses),
            ("schedule-inbox-URL", href("/inbox/")),
            default_on(Host::Nextcloud),
        ];
        match path {
            "/" | "/principal/" => response(path, &principal),
            "/inbox/" => response(path, &[default_on(Host::ICloud)]),
            _ => [(FAMILY, "Family"), (WORK, "Work"), (HOME, "Home")].map(calendar).concat(),
        }
    }
}

fn href(path: &str) -> String {
    format!("<href>{path}</href>")
}
