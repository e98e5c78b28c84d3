//! Lists the occurrences of a document's events within a window.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    ptr,
};

use chrono::{NaiveDateTime, TimeDelta};

use super::{
    document::{Component, Line},
    stamp::{Form, Length, Stamp},
    zones::Zones,
};
use crate::connectors::calendar::{
    event::{CalendarInfo, Event, EventKey, clipped, clipped_guests},
    listing::{Collector, Listing, Skipped},
    pattern::{self, Budget},
    rule::BadRule,
    span::{Span, Window},
};

/// The line that marks an event whose text came from outsiders.
pub const UNTRUSTED: &str = "X-TEXTAIDE-UNTRUSTED";
/// The most dates that one series may list, to add or to leave out.
const MAX_DATES: usize = 25_000;
/// What the series that others made may spend between them. The person's own never draw on it.
const STEPS_FOR_OTHERS: usize = 1_000_000;
/// What each still gets after that: enough for the coming week of a weekly meeting.
const LEAST_STEPS: usize = 60;

/// Gathers the occurrences in one calendar's documents.
pub struct Expansion<'a> {
    calendar: &'a CalendarInfo,
    /// The person's own mail addresses, in lower case.
    addresses: &'a [String],
    window: &'a Window,
    collector: Collector,
    steps_for_others: usize,
}

impl<'a> Expansion<'a> {
    pub fn new(calendar: &'a CalendarInfo, addresses: &'a [String], window: &'a Window) -> Self {
        Self {
            calendar,
            addresses,
            window,
            collector: Collector::default(),
            steps_for_others: STEPS_FOR_OTHERS,
        }
    }

    /// Adds the document kept as `item`. What cannot be read is skipped and named.
    pub fn add(&mut self, item: &str, text: &str) {
        let Some(document) = Component::parse(text) else {
            return self.collector.skip(Skipped::default());
        };
        let zones = Zones::new(&document, self.window);
        // Only a document that came as a message has a method.
        let is_message = document.has("METHOD");
        let may_be_chosen = !self.calendar.borrowed && !is_message;
        for parts in by_uid(&document) {
            let chosen = may_be_chosen && parts.iter().all(|part| self.made_by_person(part));
            let own =
                chosen && self.calendar.owned && !parts.iter().any(|part| part.has(UNTRUSTED));
            let title = parts.first().filter(|_| own).map(|part| clipped(&part.text("SUMMARY")));
            let title = title.filter(|title| !title.is_empty());
            let Some(series) = Series::new(&parts, &zones) else {
                self.collector.skip(Skipped { title, first_day: None });
                continue;
            };
            let allowed = if own { usize::MAX } else { self.steps_for_others.max(LEAST_STEPS) };
            let mut budget = Budget::at_most(allowed);
            let granted = budget.left();
            let (occurrences, is_whole) = series.occurrences(self.window, &mut budget);
            if !own {
                let spent = granted - budget.left();
                self.steps_for_others = self.steps_for_others.saturating_sub(spent);
            }
            if !is_whole {
                self.collector.skip(Skipped { title, first_day: Some(series.first.local.date()) });
            }
            self.collect(item, occurrences, own, chosen);
        }
    }

    pub fn finish(self) -> Listing {
        self.collector.finish()
    }

    fn collect<'s>(
        &mut self,
        item: &str,
        all: impl Iterator<Item = Occurrence<'s>>,
        own: bool,
        chosen: bool,
    ) {
        // However large a component is, it is read once for all of its occurrences.
        let mut read = HashMap::new();
        let mut place = 0;
        for Occurrence { source, slot, span } in all.filter(|it| self.window.overlaps(&it.span)) {
            let event = read.entry(ptr::from_ref(source));
            let Some(event) = event.or_insert_with(|| self.event(item, source, span, own, chosen))
            else {
                continue;
            };
            let mut event = Event { span, ..event.clone() };
            event.key.occurrence =
                slot.map(|local| Stamp { local, form: Form::Floating }.to_string());
            if !self.collector.offer(event, place) {
                return;
            }
            place += 1;
        }
    }

    /// Anyone can write the person's address as the organiser's. But an invitation has to name
    /// them as a guest in order to reach them, so such an event is not their own. That goes for
    /// one that they chair or have accepted too, since a sender can write every line that an app
    /// writes.
    fn made_by_person(&self, event: &Component) -> bool {
        let is_person = |line: &Line| self.addresses.contains(&line.address());
        match event.line("ORGANIZER") {
            _ if event.all("ATTENDEE").any(is_person) => false,
            Some(_) => event.all("ORGANIZER").all(|line| is_person(line) && is_own_copy(line)),
            None => !event.has("ATTENDEE"),
        }
    }

    /// Cancelled, or declined by the person.
    fn is_off(&self, event: &Component) -> bool {
        let mut answers = event.all("ATTENDEE").filter(|me| self.addresses.contains(&me.address()));
        event.says("STATUS", "CANCELLED")
            || (!self.window.with_declined
                && answers.any(|me| me.parameter("PARTSTAT") == Some("DECLINED")))
    }

    /// `None` if it is off.
    fn event(
        &self,
        item: &str,
        source: &Component,
        span: Span,
        own: bool,
        chosen: bool,
    ) -> Option<Event> {
        let guests = source.all("ATTENDEE").map(|guest| guest.address());
        let calendar = self.calendar.id.clone();
        (!self.is_off(source)).then(|| Event {
            key: EventKey { calendar, item: item.to_owned(), occurrence: None },
            title: clipped(&source.text("SUMMARY")),
            span,
            location: clipped(&source.text("LOCATION")),
            notes: clipped(&source.text("DESCRIPTION")),
            video_link: video_link(source),
            guests: clipped_guests(guests.filter(|guest| !self.addresses.contains(guest))),
            busy: is_busy(source, &span),
            own,
            chosen,
        })
    }
}

fn is_own_copy(organizer: &Line) -> bool {
    ["SENT-BY", "SCHEDULE-STATUS"].iter().all(|name| organizer.parameter(name).is_none())
}

/// From the property of RFC 7986, which may also hold a number to dial, or from Google's or Outlook's.
fn video_link(event: &Component) -> Option<String> {
    let names = ["CONFERENCE", "X-GOOGLE-CONFERENCE", "X-MICROSOFT-SKYPETEAMSMEETINGURL"];
    let mut values = names.into_iter().flat_map(|name| event.all(name)).map(|line| line.text());
    values.find(|value| value.starts_with("https://")).map(|link| clipped(&link))
}

/// Many apps leave a birthday or a half day at school as opaque as a meeting, so an all-day event
/// takes up the day only if it says that the person is away.
fn is_busy(event: &Component, span: &Span) -> bool {
    let all_day = span.zone().is_none() || event.says("X-MICROSOFT-CDO-ALLDAYEVENT", "TRUE");
    !event.says("TRANSP", "TRANSPARENT")
        && (!all_day || event.says("X-MICROSOFT-CDO-BUSYSTATUS", "OOF"))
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
        parts.sort_by_cached_key(|part| part.sequence());
        let master = parts.iter().copied().rfind(|part| !part.has("RECURRENCE-ID"));
        let (first, length) = match master {
            Some(master) => zones.timing(master)?,
            None => (Stamp::of(parts.first()?.line("RECURRENCE-ID")?)?, Length::default()),
        };
        // Of two edits of one slot, the later sequence number is collected last and wins.
        let edited = parts.iter().filter_map(|&part| Some((slot_of(part, &first, zones)?, part)));
        Some(Self { zones, master, edited: edited.collect(), first, length })
    }

    /// Every occurrence in the window and a few near it, and whether that is sure to be all. If the
    /// repeats cannot be read, the first occurrence and the edited ones are still there.
    fn occurrences<'s>(
        &'s self,
        window: &Window,
        budget: &mut Budget,
    ) -> (impl Iterator<Item = Occurrence<'a>> + use<'a, 's>, bool) {
        let listed = self.master.into_iter().flat_map(|master| master.all("EXDATE"));
        let mut listed = listed.flat_map(Stamp::list);
        let excluded: BTreeSet<_> = (listed.by_ref().take(MAX_DATES))
            .map(|(stamp, _)| self.zones.on_clock_of(&self.first, &stamp))
            .collect();
        let mut is_whole = listed.next().is_none();

        let mut edited = Vec::new();
        // Edits that also move every later occurrence: by how much, and to what length.
        let mut onwards = BTreeMap::new();
        for (&slot, &source) in &self.edited {
            let Some((start, length)) = self.zones.timing(source) else {
                is_whole = false;
                continue;
            };
            if source.line("RECURRENCE-ID").is_some_and(|id| id.parameter("RANGE").is_some()) {
                let shift = self.zones.on_clock_of(&self.first, &start) - slot;
                onwards.insert(slot, (source, shift, length));
            }
            if !excluded.contains(&slot) {
                let span = self.zones.span(&start, length);
                edited.push(Occurrence { source, slot: Some(slot), span });
            }
        }

        let reach = onwards.values().map(|(_, shift, length)| shift.abs() + length.total()).max();
        let (wide, reach) = (window.widened(), reach.unwrap_or(TimeDelta::zero()));
        let range =
            (wide.from.naive_utc() - self.length.total() - reach, wide.to.naive_utc() + reach);
        let slots =
            self.master.map_or(Ok(BTreeMap::new()), |master| self.slots(master, range, budget));
        is_whole &= slots.is_ok();
        let slots = slots.unwrap_or_else(|BadRule| [(self.first.local, self.length)].into());

        let is_series = self.master.is_some_and(repeats);
        let regular = slots.into_iter().filter_map(move |(slot, length)| {
            if excluded.contains(&slot) || self.edited.contains_key(&slot) {
                return None;
            }
            let governing = onwards.range(..slot).next_back().map(|(_, edit)| *edit);
            let (source, shift, length) =
                governing.unwrap_or((self.master?, TimeDelta::zero(), length));
            let span = self.zones.span(&self.first.at(slot + shift), length);
            Some(Occurrence { source, slot: is_series.then_some(slot), span })
        });
        (edited.into_iter().chain(regular), is_whole)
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
            |rule: &str| pattern::starts(&rule.parse()?, self.first.local, zone, range, budget);

        let mut starts = vec![self.first.local];
        for rule in rules(master, "RRULE") {
            starts.extend(walk(rule)?);
        }
        let mut slots: BTreeMap<_, _> = starts.into_iter().map(|it| (it, self.length)).collect();
        for line in master.all("RDATE") {
            let tzid = line.parameter("TZID");
            for (start, end) in Stamp::list(line) {
                let period = end.and_then(|end| match Stamp::parse(end, tzid) {
                    Some(end) => Some(self.zones.between(&start, &end)),
                    None => Length::parse(end),
                });
                let slot = self.zones.on_clock_of(&self.first, &start);
                slots.insert(slot, period.unwrap_or(self.length));
                if slots.len() > MAX_DATES {
                    return Err(BadRule);
                }
            }
        }
        for rule in rules(master, "EXRULE") {
            for start in walk(rule)? {
                slots.remove(&start);
            }
        }
        Ok(slots)
    }
}

/// Some feeds write an empty `RRULE` for a single event.
fn rules<'a>(master: &'a Component, name: &'a str) -> impl Iterator<Item = &'a str> {
    master.all(name).map(|line| line.value.trim()).filter(|rule| !rule.is_empty())
}

pub fn repeats(master: &Component) -> bool {
    rules(master, "RRULE").next().is_some() || master.has("RDATE")
}

/// The slot that an edited occurrence stands in for.
pub fn slot_of(part: &Component, first: &Stamp, zones: &Zones) -> Option<NaiveDateTime> {
    Some(zones.on_clock_of(first, &Stamp::of(part.line("RECURRENCE-ID")?)?))
}
