//! Finds an account's calendars from whatever address the person gave (RFC 6764).

use url::Url;

use super::{
    dav::{Dav, Resource},
    xml::not_caldav,
};
use crate::connectors::{
    calendar::{CalendarInfo, clipped},
    error::AccountError,
};

const ITSELF: (&str, &str) = ("PROPFIND", "0");
const CHILDREN: (&str, &str) = ("PROPFIND", "1");
const DEFAULT: &str = "schedule-default-calendar-URL";
/// How the address ends of the calendar that servers make with a new account.
const ORIGINAL: [&str; 4] = ["/home/", "/personal/", "/default/", "/calendar/"];

pub struct Discovered {
    pub calendars: Vec<CalendarInfo>,
    /// The person's own mail addresses, in lower case. The first is the one to invite from.
    pub addresses: Vec<String>,
    /// Whether the server passes invitations and answers on (RFC 6638).
    pub schedules: bool,
}

pub async fn discover(dav: &Dav) -> Result<Discovered, AccountError> {
    let principal = principal(dav).await?;
    let asked = propfind(&format!(
        "<c:calendar-home-set/><c:calendar-user-address-set/><c:schedule-inbox-URL/><c:{DEFAULT}/>"
    ));
    let found = dav.query(ITSELF, &principal, &asked, |principal| {
        let sets = ["calendar-home-set", "calendar-user-address-set"].map(|it| principal.links(it));
        // Some servers name the default calendar here and not in the inbox.
        Some((sets, ["schedule-inbox-URL", DEFAULT].map(|it| principal.links(it).pop())))
    });
    let ([homes, aliases], [inbox, own_default]) = found.await?.pop().ok_or_else(not_caldav)?;

    let mailboxes = aliases.iter().filter(|alias| alias.scheme() == "mailto").map(Url::path);
    let login = dav.username.contains('@').then_some(dav.username.as_str());
    let addresses = mailboxes.chain(login).map(str::to_lowercase).collect();

    let asked = propfind(
        "<resourcetype/><displayname/><owner/><current-user-privilege-set/>\
         <c:supported-calendar-component-set/><invite xmlns='http://owncloud.org/ns'/>",
    );
    let home = homes.first().ok_or_else(not_caldav)?;
    let schedules = inbox.is_some();
    let (listed, default) =
        tokio::join!(dav.query(CHILDREN, home, &asked, calendar), default_of(dav, inbox));
    let default = default.or(own_default);
    let mut calendars = Vec::new();
    for (mut calendar, owners) in listed? {
        calendar.borrowed |= !owners.iter().all(|owner| same_path(owner, &principal));
        calendar.owned &= !calendar.borrowed;
        calendars.push(calendar);
    }
    // New events go to the calendar whose address was given, or else to the server's default.
    calendars.sort_by_cached_key(|calendar| {
        let is_at = |at: &Url| calendar.id.parse().is_ok_and(|url| same_path(&url, at));
        let (given, default) = (is_at(&dav.start), default.as_ref().is_some_and(is_at));
        let id = calendar.id.to_lowercase();
        let original = ORIGINAL.iter().any(|end| id.ends_with(end));
        (!calendar.writable, !given, !default, !calendar.owned, !original, id)
    });
    Ok(Discovered { calendars, addresses, schedules })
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

/// The default calendar, which the inbox names (RFC 6638, section 9.2). The calendars still work
/// on a server that will not say.
async fn default_of(dav: &Dav, inbox: Option<Url>) -> Option<Url> {
    let (inbox, asked) = (inbox?, propfind(&format!("<c:{DEFAULT}/>")));
    dav.query(ITSELF, &inbox, &asked, |inbox| inbox.links(DEFAULT).pop()).await.ok()?.pop()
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
    let borrowed = !writable || resource.holds("resourcetype", &["shared", "subscribed"])?;
    // Others can write in a calendar that the person shares, too. iCloud marks it in its type, and
    // Nextcloud lists who it is shared with.
    let is_shared = resource.holds("resourcetype", &["shared-owner"])?
        || resource.holds("invite", &["user"]) == Some(true);
    let calendar = CalendarInfo {
        id: format!("{}/", resource.url()?.as_str().trim_end_matches('/')),
        name: clipped(&resource.text("displayname").unwrap_or_else(|| "Calendar".to_owned())),
        writable,
        owned: !borrowed && !is_shared,
        borrowed,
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
