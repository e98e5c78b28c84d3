//! Tells whether two documents hold the same events, although servers reorder and restamp them.

use super::document::{Component, Line};

/// The lines that Textaide shows or writes.
const SHOWN: [&str; 10] = [
    "SUMMARY",
    "LOCATION",
    "DESCRIPTION",
    "DTSTART",
    "DTEND",
    "RRULE",
    "RDATE",
    "EXDATE",
    "RECURRENCE-ID",
    "ATTENDEE",
];
/// The lines that change with every write.
const BOOKKEEPING: [&str; 3] = ["DTSTAMP", "LAST-MODIFIED", "SEQUENCE"];

/// The same in all that Textaide shows or writes.
pub fn look_alike(one: &Component, other: &Component) -> bool {
    let shown = |event: &Component| {
        let lines = event.lines.iter().filter(|line| SHOWN.contains(&line.name.as_str()));
        sorted(lines.map(|line| (line.name.clone(), meaning(line))))
    };
    sorted(one.events().map(shown)) == sorted(other.events().map(shown))
}

/// The same in everything, alarms and other apps' fields included.
pub fn identical(one: &Component, other: &Component) -> bool {
    sorted(one.events().map(canonical)) == sorted(other.events().map(canonical))
}

fn meaning(line: &Line) -> String {
    match line.name.as_str() {
        "ATTENDEE" => line.address(),
        "RRULE" => sorted(line.value.split(';')).join(";"),
        _ => line.text() + line.parameter("TZID").unwrap_or_default(),
    }
}

fn canonical(component: &Component) -> Component {
    let lines = component.lines.iter().filter(|line| !BOOKKEEPING.contains(&line.name.as_str()));
    Component {
        name: component.name.clone(),
        lines: sorted(lines.cloned()),
        children: sorted(component.children.iter().map(canonical)),
    }
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.collect();
    items.sort();
    items
}
