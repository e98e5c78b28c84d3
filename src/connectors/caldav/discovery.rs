//! Finds an account's calendars from whatever address the person gave (RFC 6764).

use url::Url;

use super::dav::{Dav, Resource, not_caldav};
use crate::connectors::{
    calendar::{CalendarInfo, clipped},
    error::AccountError,
};

const ITSELF: (&str, &str) = ("PROPFIND", "0");
const CHILDREN: (&str, &str) = ("PROPFIND", "1");

pub struct Discovered {
    pub calendars: Vec<CalendarInfo>,
    /// The person's own mail addresses, in lower case.
    pub addresses: Vec<String>,
}

pub async fn discover(dav: &Dav) -> Result<Discovered, AccountError> {
    let principal = principal(dav).await?;
    let asked = propfind("<c:calendar-home-set/><c:calendar-user-address-set/>");
    let found = dav.query(ITSELF, &principal, &asked, |principal| {
        Some((principal.links("calendar-home-set"), principal.links("calendar-user-address-set")))
    });
    let (homes, aliases) = found.await?.pop().ok_or_else(not_caldav)?;

    let mailboxes = aliases.iter().filter(|alias| alias.scheme() == "mailto").map(Url::path);
    let login = dav.username.contains('@').then_some(dav.username.as_str());
    let addresses = mailboxes.chain(login).map(str::to_lowercase).collect();

    let asked = propfind(
        "<resourcetype/><displayname/><owner/><current-user-privilege-set/>\
         <c:supported-calendar-component-set/>",
    );
    let home = homes.first().ok_or_else(not_caldav)?;
    let mut calendars = Vec::new();
    for (mut calendar, owners) in dav.query(CHILDREN, home, &asked, calendar).await? {
        calendar.owned &= owners.iter().all(|owner| same_path(owner, &principal));
        calendars.push(calendar);
    }
    // New events go to the calendar whose address was given, or else to the person's first.
    calendars.sort_by_cached_key(|calendar| {
        let given = calendar.id.parse().is_ok_and(|url| same_path(&url, &dav.start));
        (!calendar.writable, !given, !calendar.owned, calendar.id.clone())
    });
    Ok(Discovered { calendars, addresses })
}

async fn principal(dav: &Dav) -> Result<Url, AccountError> {
    let asked = propfind("<current-user-principal/>");
    let well_known = dav.start.join("/.well-known/caldav").map_err(|_| not_caldav())?;
    let mut failure = None;
    for url in [&dav.start, &well_known] {
        let found = dav.query(ITSELF, url, &asked, |it| it.links("current-user-principal").pop());
        match found.await.map(|mut principals| principals.pop()) {
            Ok(Some(principal)) => return Ok(principal),
            Ok(None) | Err(AccountError::NotFound) => {}
            Err(refusal @ AccountError::Refused(_)) => failure = Some(refusal),
            Err(error) => return Err(error),
        }
    }
    Err(failure.unwrap_or_else(not_caldav))
}

/// The resource and its owners, if it is a calendar of events.
fn calendar(resource: Resource<'_>) -> Option<(CalendarInfo, Vec<Url>)> {
    let takes_events = resource.property("supported-calendar-component-set").is_none_or(|kinds| {
        kinds.children.iter().any(|kind| kind.name_attribute.as_deref() == Some("VEVENT"))
    });
    if !takes_events || !resource.holds("resourcetype", &["calendar"])? {
        return None;
    }
    let writes = ["all", "write", "write-content"];
    let writable = resource.holds("current-user-privilege-set", &writes).unwrap_or(true);
    let calendar = CalendarInfo {
        id: format!("{}/", resource.url()?.as_str().trim_end_matches('/')),
        name: clipped(&resource.text("displayname").unwrap_or_else(|| "Calendar".to_owned())),
        writable,
        owned: writable && !resource.holds("resourcetype", &["shared", "subscribed"])?,
    };
    Some((calendar, resource.links("owner")))
}

fn same_path(one: &Url, other: &Url) -> bool {
    let path = |url: &Url| url.path().trim_end_matches('/').replace("%40", "@");
    path(one) == path(other)
}

fn propfind(properties: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<propfind xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><prop>{properties}</prop></propfind>"#
    )
}
