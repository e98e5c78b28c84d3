//! Puts the events of a calendar part into words: what, when and where.

use chrono::{Offset, TimeDelta};
use chrono_tz::Tz;

use crate::{
    base::one_line,
    connectors::calendar::{Component, Form, Length, Stamp, Window, Zones},
    when::instant,
};

/// An invitation to a series also holds each occurrence that was changed.
const MAX_EVENTS: usize = 10;
const DAY: &str = "%a %-d %b %Y";
const DAY_AND_TIME: &str = "%a %-d %b %Y %H:%M";

#[derive(PartialEq, Eq)]
pub struct Invitation {
    pub events: Vec<Described>,
    pub is_cut_short: bool,
}

#[derive(PartialEq, Eq)]
pub struct Described {
    pub facts: String,
    /// Many senders repeat it as the mail's text.
    pub description: String,
}

impl Invitation {
    /// `None` unless `text` is a calendar with an event.
    pub fn read(text: &str) -> Option<Self> {
        let calendar = Component::parse(text)?;
        let method = calendar.text("METHOD").trim().to_ascii_uppercase();
        let describe = |event: &Component| Described {
            facts: facts(&calendar, event, &method),
            description: event.text("DESCRIPTION"),
        };
        let events: Vec<_> = calendar.events().take(MAX_EVENTS).map(describe).collect();
        let is_cut_short = calendar.events().count() > MAX_EVENTS;
        (!events.is_empty()).then_some(Self { events, is_cut_short })
    }
}

fn facts(calendar: &Component, event: &Component, method: &str) -> String {
    let kind = match method {
        _ if method == "CANCEL" || event.says("STATUS", "CANCELLED") => "Cancelled event",
        "REQUEST" => "Invitation",
        "REPLY" => "Answer to an invitation",
        "COUNTER" => "Proposed change to an event",
        _ => "Event",
    };
    let answer = event.line("ATTENDEE").filter(|_| method == "REPLY").and_then(|guest| {
        Some(format!("{} {}", guest.address(), guest.parameter("PARTSTAT")?.to_lowercase()))
    });
    let links = ["X-GOOGLE-CONFERENCE", "X-MICROSOFT-SKYPETEAMSMEETINGURL", "CONFERENCE", "URL"];
    let link = links.iter().find(|name| event.has(name)).map(|name| event.text(name));
    let details = [
        ("When", when(calendar, event)),
        ("Repeats", Some(event.text("RRULE"))),
        ("Where", Some(event.text("LOCATION"))),
        ("Link", link),
        ("Organiser", event.line("ORGANIZER").map(|line| line.address())),
        ("Answer", answer),
    ];
    let details = details.into_iter().filter_map(|(label, value)| {
        let value = one_line(&value?);
        (!value.is_empty()).then(|| format!("\n{label}: {value}"))
    });
    format!("{kind}: {}{}", one_line(&event.text("SUMMARY")), details.collect::<String>())
}

/// On the sender's clock, which is named.
fn when(calendar: &Component, event: &Component) -> Option<String> {
    let start = Stamp::of(event.line("DTSTART")?)?;
    let by_length =
        || Some(start.at(start.local + Length::parse(&event.text("DURATION"))?.total()));
    let end = event.line("DTEND").and_then(Stamp::of).or_else(by_length);
    if start.form == Form::Date {
        // An all-day event ends on the day after its last.
        let last = end.map(|end| end.local - TimeDelta::days(1)).filter(|&it| it > start.local);
        let until = last.map(|last| format!(" to {}", last.format(DAY))).unwrap_or_default();
        return Some(format!("{}{until}, all day", start.local.format(DAY)));
    }
    let zone = |stamp: &Stamp| zone(calendar, stamp);
    let first = start.local.format(DAY_AND_TIME);
    Some(match end {
        None => format!("{first}{}", zone(&start)),
        Some(end) if zone(&end) == zone(&start) && end.local.date() == start.local.date() => {
            format!("{first} to {}{}", end.local.format("%H:%M"), zone(&end))
        }
        Some(end) => {
            format!("{first}{} to {}{}", zone(&start), end.local.format(DAY_AND_TIME), zone(&end))
        }
    })
}

/// An IANA name, or else the offset on that day: Outlook's names give the winter's offset or none.
fn zone(calendar: &Component, stamp: &Stamp) -> String {
    let name = match &stamp.form {
        Form::Date | Form::Floating => return String::new(),
        Form::Utc => return " UTC".to_owned(),
        Form::Zoned(name) => name,
    };
    let zones = Zones::new(calendar, &Window::days(stamp.local.date(), 1, Tz::UTC));
    match zones.resolve(name) {
        Some(zone) if !(zone.name() == name && name.contains('/')) => {
            format!(" UTC{}", instant(stamp.local, zone).with_timezone(&zone).offset().fix())
        }
        _ => format!(" {name}"),
    }
}
