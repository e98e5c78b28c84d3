//! Lists the occurrences of a document's events within a window.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use chrono::{Datelike, NaiveDateTime, TimeDelta};

use super::{
    UNTRUSTED,
    document::Component,
    stamp::{Form, Length, Stamp},
    zones::Zones,
};
use crate::accounts::calendar::{
    BadRule, CalendarInfo, Event, EventKey, Listing, Rule, Span, Window,
    event::{clipped, clipped_guests},
    rule::Budget,
};

/// Gathers the occurrences in one calendar's documents.
pub struct Expansion<'a> {
    calendar: &'a CalendarInfo,
    /// The person's own mail addresses, in lower case.
    addresses: &'a [String],
    window: &'a Window,
    budget: Budget,
    listing: Listing,
}

impl<'a> Expansion<'a> {
    pub fn new(calendar: &'a CalendarInfo, addresses: &'a [String], window: &'a Window) -> Self {
        Self { calendar, addresses, window, budget: Budget::default(), listing: Listing::default() }
    }

    /// Adds the document kept as `item`. What cannot be read makes the listing incomplete.
    pub fn add(&mut self, item: &str, text: &str) {
        let Some(document) = Component::parse(text) else {
            self.listing.incomplete = true;
            return;
        };
        let zones = Zones::new(&document, self.window.zone, self.window.from.year());
        for parts in by_uid(&document) {
            let expanded = Series::new(&parts, &zones)
                .ok_or(BadRule)
                .and_then(|series| series.occurrences(self.window, &mut self.budget));
            let Ok(occurrences) = expanded else {
                self.listing.incomplete = true;
                continue;
            };
            let own = self.calendar.owned && parts.iter().all(|part| self.made_by_person(part));
            for Occurrence { source, slot, span } in occurrences {
                if !self.window.overlaps(&span) || self.is_off(source) {
                    continue;
                }
                let key = EventKey {
                    calendar: self.calendar.id.clone(),
                    item: item.to_owned(),
                    occurrence: slot.map(|local| Stamp { local, form: Form::Floating }.to_string()),
                };
                let event = self.event(key, source, span, own);
                if !self.listing.push(event) {
                    return;
                }
            }
        }
    }

    pub fn finish(self) -> Listing {
        self.listing
    }

    fn made_by_person(&self, event: &Component) -> bool {
        match event.line("ORGANIZER") {
            _ if event.has(UNTRUSTED) => false,
            Some(_) => event.all("ORGANIZER").all(|line| self.addresses.contains(&line.address())),
            None => !event.has("ATTENDEE"),
        }
    }

    /// Cancelled, or declined by the person.
    fn is_off(&self, event: &Component) -> bool {
        let mut answers = event.all("ATTENDEE").filter(|me| self.addresses.contains(&me.address()));
        event.says("STATUS", "CANCELLED")
            || answers.any(|me| me.parameter("PARTSTAT") == Some("DECLINED"))
    }

    fn event(&self, key: EventKey, source: &Component, span: Span, own: bool) -> Event {
        let guests = source.all("ATTENDEE").map(|guest| guest.address());
        Event {
            key,
            title: clipped(&source.text("SUMMARY")),
            span,
            location: clipped(&source.text("LOCATION")),
            notes: clipped(&source.text("DESCRIPTION")),
            guests: clipped_guests(guests.filter(|guest| !self.addresses.contains(guest))),
            busy: !source.says("TRANSP", "TRANSPARENT"),
            own,
        }
    }
}

/// A document's events, with those of one series together.
fn by_uid(document: &Component) -> Vec<Vec<&Component>> {
    let mut groups: Vec<Vec<&Component>> = Vec::new();
    let mut places = HashMap::new();
    for event in document.events() {
        let place = match event.line("UID") {
            Some(uid) => *places.entry(&uid.value).or_insert(groups.len()),
            None => groups.len(),
        };
        match groups.get_mut(place) {
            Some(group) => group.push(event),
            None => groups.push(vec![event]),
        }
    }
    groups
}

struct Occurrence<'a> {
    source: &'a Component,
    /// Where the series first put it, on the series' clock. `None` for a single event.
    slot: Option<NaiveDateTime>,
    span: Span,
}

struct Series<'a> {
    zones: &'a Zones,
    /// Absent when the person was invited to single occurrences only.
    master: Option<&'a Component>,
    first: Stamp,
    length: Length,
    /// The occurrences that were edited, by slot.
    edited: BTreeMap<NaiveDateTime, &'a Component>,
}

impl<'a> Series<'a> {
    fn new(parts: &[&'a Component], zones: &'a Zones) -> Option<Self> {
        let mut parts = parts.to_vec();
        parts.sort_by_key(|part| part.sequence());
        let master = parts.iter().copied().rfind(|part| !part.has("RECURRENCE-ID"));
        let (first, length) = match master {
            Some(master) => zones.timing(master)?,
            None => (Stamp::of(parts.first()?.line("RECURRENCE-ID")?)?, Length::default()),
        };
        // Of two edits of one slot, the later sequence number is collected last and wins.
        let edited = parts.iter().filter_map(|&part| Some((slot_of(part, &first, zones)?, part)));
        Some(Self { zones, master, edited: edited.collect(), first, length })
    }

    /// Every occurrence in the window, and a few near it.
    fn occurrences(
        &self,
        window: &Window,
        budget: &mut Budget,
    ) -> Result<Vec<Occurrence<'a>>, BadRule> {
        let listed = self.master.into_iter().flat_map(|master| master.all("EXDATE"));
        let excluded: BTreeSet<_> = (listed.flat_map(Stamp::list))
            .map(|(stamp, _)| self.zones.on_clock_of(&self.first, &stamp))
            .collect();

        let mut found = Vec::new();
        // Edits that also move every later occurrence: by how much, and to what length.
        let mut onwards = BTreeMap::new();
        for (&slot, &source) in &self.edited {
            let (start, length) = self.zones.timing(source).ok_or(BadRule)?;
            if source.line("RECURRENCE-ID").is_some_and(|id| id.parameter("RANGE").is_some()) {
                let shift = self.zones.on_clock_of(&self.first, &start) - slot;
                onwards.insert(slot, (source, shift, length));
            }
            if !excluded.contains(&slot) {
                let span = self.zones.span(&start, length);
                found.push(Occurrence { source, slot: Some(slot), span });
            }
        }
        let Some(master) = self.master else { return Ok(found) };

        let reach = onwards.values().map(|(_, shift, length)| shift.abs() + length.total()).max();
        let (wide, reach) = (window.widened(), reach.unwrap_or(TimeDelta::zero()));
        let range =
            (wide.from.naive_utc() - self.length.total() - reach, wide.to.naive_utc() + reach);
        for (slot, length) in self.slots(master, range, budget)? {
            if excluded.contains(&slot) || self.edited.contains_key(&slot) {
                continue;
            }
            let governing = onwards.range(..slot).next_back().map(|(_, edit)| *edit);
            let (source, shift, length) = governing.unwrap_or((master, TimeDelta::zero(), length));
            let span = self.zones.span(&self.first.at(slot + shift), length);
            found.push(Occurrence { source, slot: repeats(master).then_some(slot), span });
        }
        Ok(found)
    }

    /// The starts that the master's own lines give, each with its length.
    fn slots(
        &self,
        master: &Component,
        range: (NaiveDateTime, NaiveDateTime),
        budget: &mut Budget,
    ) -> Result<BTreeMap<NaiveDateTime, Length>, BadRule> {
        let zone = self.zones.of(&self.first);
        let mut walk =
            |rule: &str| rule.parse::<Rule>()?.starts(self.first.local, zone, range, budget);

        let mut slots = BTreeMap::from([(self.first.local, self.length)]);
        for rule in master.all("RRULE") {
            slots.extend(walk(&rule.value)?.into_iter().map(|start| (start, self.length)));
        }
        for line in master.all("RDATE") {
            for (start, end) in Stamp::list(line) {
                let period = end.and_then(|end| match Stamp::parse(end, line.parameter("TZID")) {
                    Some(end) => Some(self.zones.between(&start, &end)),
                    None => Length::parse(end),
                });
                let slot = self.zones.on_clock_of(&self.first, &start);
                slots.insert(slot, period.unwrap_or(self.length));
            }
        }
        for rule in master.all("EXRULE") {
            for start in walk(&rule.value)? {
                slots.remove(&start);
            }
        }
        Ok(slots)
    }
}

pub fn repeats(master: &Component) -> bool {
    master.has("RRULE") || master.has("RDATE")
}

/// The slot that an edited occurrence stands in for.
pub fn slot_of(part: &Component, first: &Stamp, zones: &Zones) -> Option<NaiveDateTime> {
    Some(zones.on_clock_of(first, &Stamp::of(part.line("RECURRENCE-ID")?)?))
}
