//! Ends a series and keeps its past, as calendar apps do before they start another in its place.

use chrono::{NaiveDateTime, TimeDelta};
use chrono_tz::Tz;

use super::{
    document::{Component, Line},
    expand::slot_of,
    stamp::{Form, Stamp},
    zones::Zones,
};
use crate::connectors::{
    calendar::{
        event::unreadable,
        pattern::{self, Budget},
        rule::{BadRule, Rule},
        span::{Span, Window},
    },
    error::AccountError,
};

/// Leaves only what starts before `end`, which is on the clock of the series' `first` start.
pub fn end_series(
    document: &mut Component,
    first: &Stamp,
    zones: &Zones,
    end: NaiveDateTime,
) -> Result<(), AccountError> {
    // An occurrence that was brought forward has happened, although its slot is still to come.
    let mut held_early = Vec::new();
    document.children.retain(|part| {
        let Some(slot) = slot_of(part, first, zones).filter(|slot| *slot >= end) else {
            return true;
        };
        let start = zones.timing(part).map(|(start, _)| zones.on_clock_of(first, &start));
        let is_past = start.is_some_and(|start| start < end);
        held_early.extend(is_past.then(|| zones.listed(first, slot).line("RDATE")));
        is_past
    });
    for master in document.events_mut().filter(|event| !event.has("RECURRENCE-ID")) {
        end_lines(&mut master.lines, first, zones, end).map_err(|BadRule| unreadable())?;
        master.lines.append(&mut held_early);
    }
    Ok(())
}

/// The same for the bare lines in which Google keeps a series' repeats.
pub fn end_recurrence(
    recurrence: &[String],
    first: &Span,
    end: NaiveDateTime,
) -> Result<Vec<String>, AccountError> {
    let form = first.zone().map_or(Form::Date, |_| Form::Floating);
    let window = Window::around(first, first.zone().unwrap_or(Tz::UTC));
    let zones = Zones::new(&Component::new("VCALENDAR"), &window);
    let mut lines: Vec<_> = recurrence.iter().filter_map(|line| Line::parse(line)).collect();
    end_lines(&mut lines, &Stamp { local: first.local_start(), form }, &zones, end)
        .map_err(|BadRule| unreadable())?;
    Ok(lines.iter().map(|line| line.to_string().replace("\r\n ", "").trim_end().into()).collect())
}

fn end_lines(
    lines: &mut Vec<Line>,
    first: &Stamp,
    zones: &Zones,
    end: NaiveDateTime,
) -> Result<(), BadRule> {
    let (zone, last, mut budget) =
        (zones.of(first), end - TimeDelta::seconds(1), Budget::default());
    for line in lines.iter_mut().filter(|line| !line.value.trim().is_empty()) {
        if line.name == "RRULE" {
            let rule: Rule = line.value.parse()?;
            let last = if rule.part("COUNT").is_some() {
                let range = (first.local, last);
                let mut starts = pattern::starts(&rule, first.local, zone, range, &mut budget)?;
                starts.pop().unwrap_or(first.local)
            } else {
                rule.until(zone)?.map_or(last, |until| until.min(last))
            };
            line.value = rule.ending_at(last, zone).to_string();
        } else if line.name == "RDATE" {
            let tzid = line.parameter("TZID");
            let is_past = |value: &&str| {
                let start = value.split('/').next().and_then(|start| Stamp::parse(start, tzid));
                start.is_some_and(|start| zones.on_clock_of(first, &start) < end)
            };
            line.value = line.value.split(',').filter(is_past).collect::<Vec<_>>().join(",");
        }
    }
    lines.retain(|line| line.name != "RDATE" || !line.value.is_empty());
    Ok(())
}
