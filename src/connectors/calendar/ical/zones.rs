//! Turns a document's zone names into IANA zones, and its stamps into moments.

use std::{cell::RefCell, collections::HashMap};

use calcard::{
    common::timezone::Tz as NamedZone,
    icalendar::{ICalendar, ICalendarComponent, ICalendarComponentType},
};
use chrono::{
    DateTime, Datelike, Months, NaiveDate, NaiveDateTime, Offset, TimeDelta, TimeZone, Utc,
};
use chrono_tz::{TZ_VARIANTS, Tz};

use super::{
    document::Component,
    stamp::{Form, Length, Stamp},
};
use crate::{
    connectors::calendar::{rule::Rule, span::Span},
    when,
};

/// Guessing a zone tries every known one, so a document gets only this many definitions.
const MAX_DEFINITIONS: usize = 32;

pub struct Zones {
    definitions: HashMap<String, Component>,
    resolved: RefCell<HashMap<String, Tz>>,
    /// The person's zone, for times that name none.
    home: Tz,
    /// The year whose clock changes a guessed zone has to match.
    year: i32,
}

impl Zones {
    pub fn new(document: &Component, home: Tz, year: i32) -> Self {
        let definitions = document.children.iter().filter(|child| child.name == "VTIMEZONE");
        let definitions =
            definitions.take(MAX_DEFINITIONS).map(|it| (it.text("TZID"), it.clone())).collect();
        Self { definitions, resolved: RefCell::default(), home, year }
    }

    /// The zone of a stamp. A date has none.
    pub fn of(&self, stamp: &Stamp) -> Option<Tz> {
        match &stamp.form {
            Form::Date => None,
            Form::Floating => Some(self.home),
            Form::Utc => Some(Tz::UTC),
            Form::Zoned(id) => {
                let mut resolved = self.resolved.borrow_mut();
                Some(*resolved.entry(id.clone()).or_insert_with(|| self.resolve(id)))
            }
        }
    }

    fn resolve(&self, id: &str) -> Tz {
        let defined = || {
            let definition = self.definitions.get(id)?;
            named(&definition.text("X-LIC-LOCATION")).or_else(|| self.guess(definition))
        };
        named(id).or_else(defined).unwrap_or(self.home)
    }

    /// A zone that keeps the same time as a definition with a made-up name, as Outlook writes.
    fn guess(&self, definition: &Component) -> Option<Tz> {
        let latest = |name| definition.children.iter().rfind(|part| part.name == name);
        let mut probes = Vec::new();
        for part in ["STANDARD", "DAYLIGHT"].into_iter().filter_map(latest) {
            let rule = part.text("RRULE").parse::<Rule>().ok();
            let month = rule.and_then(|rule| rule.part("BYMONTH")?.parse().ok());
            let month = month.or_else(|| Some(Stamp::of(part.line("DTSTART")?)?.local.month()))?;
            // The offset holds by the start of the month after the change, and not before it.
            let before = NaiveDate::from_ymd_opt(self.year, month, 1)?;
            probes.push((before.pred_opt()?, offset(&part.text("TZOFFSETFROM"))?));
            probes.push((before + Months::new(1), offset(&part.text("TZOFFSETTO"))?));
        }
        let agrees = |zone: &Tz| {
            probes.iter().all(|(day, seconds)| {
                zone.offset_from_utc_date(day).fix().local_minus_utc() == *seconds
            })
        };
        [self.home].into_iter().chain(TZ_VARIANTS).find(agrees)
    }

    fn instant(&self, stamp: &Stamp) -> DateTime<Utc> {
        when::instant(stamp.local, self.of(stamp).unwrap_or(self.home))
    }

    /// `stamp` on the clock of the series that starts at `first`, however it was written.
    pub fn on_clock_of(&self, first: &Stamp, stamp: &Stamp) -> NaiveDateTime {
        match (self.of(first), self.of(stamp)) {
            (None, _) | (_, None) => stamp.local.date().and_time(first.local.time()),
            (Some(own), Some(other)) if own == other || stamp.form == Form::Floating => stamp.local,
            (Some(own), Some(_)) => when::wall_clock(self.instant(stamp), own),
        }
    }

    pub fn between(&self, start: &Stamp, end: &Stamp) -> Length {
        Length::exactly(match start.form {
            Form::Date => end.local.date() - start.local.date(),
            _ => self.instant(end) - self.instant(start),
        })
    }

    /// An event's start and length. With no end, it lasts a day if it is a date, else no time.
    pub fn timing(&self, event: &Component) -> Option<(Stamp, Length)> {
        let start = Stamp::of(event.line("DTSTART").or(event.line("RECURRENCE-ID"))?)?;
        let length = match event.line("DTEND").and_then(Stamp::of) {
            Some(end) => self.between(&start, &end),
            None => Length::parse(&event.text("DURATION")).unwrap_or_default(),
        };
        Some((start, length))
    }

    pub fn span(&self, start: &Stamp, length: Length) -> Span {
        let Some(zone) = self.of(start) else {
            let (start, days) = (start.local.date(), length.total().num_days().max(1));
            return Span::AllDay { start, end: start + TimeDelta::days(days) };
        };
        let end = when::instant(start.local + length.days, zone) + length.exact;
        Span::Timed { start: when::instant(start.local, zone), end, zone }
    }
}

/// Knows Windows' names and vendors' prefixes as well as IANA's.
fn named(id: &str) -> Option<Tz> {
    match id.parse().ok()? {
        NamedZone::Tz(zone) => Some(zone),
        NamedZone::Fixed(_) | NamedZone::Floating => None,
    }
}

/// Seconds east of UTC, from `+0530`.
fn offset(text: &str) -> Option<i32> {
    let hhmm: i32 = text.trim().get(..5)?.parse().ok()?;
    Some(hhmm / 100 * 3600 + hhmm % 100 * 60)
}

/// Adds the `VTIMEZONE` that RFC 5545 requires for a zone in use, unless it is there.
pub fn define(document: &mut Component, zone: Tz, from: DateTime<Utc>) {
    let defines =
        |child: &Component| child.name == "VTIMEZONE" && child.text("TZID") == zone.name();
    if zone == Tz::UTC || document.children.iter().any(defines) {
        return;
    }
    const YEAR: i64 = 366 * 24 * 3600;
    let mut holder =
        ICalendar { components: vec![ICalendarComponent::new(ICalendarComponentType::VCalendar)] };
    holder.add_timezone(zone.name(), from.timestamp() - YEAR, from.timestamp() + 3 * YEAR);
    let definitions = Component::parse(&holder.to_string()).map(|holder| holder.children);
    document.children.splice(..0, definitions.unwrap_or_default());
}
