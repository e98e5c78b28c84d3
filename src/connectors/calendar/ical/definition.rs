//! Reads the offsets that a `VTIMEZONE` gives, so that a zone can be checked against them.

use chrono::{NaiveDateTime, Offset, TimeDelta, TimeZone};
use chrono_tz::Tz;

use super::{document::Component, stamp::Stamp};
use crate::connectors::calendar::{
    pattern::{self, Budget},
    rule::Rule,
    span::Window,
};

/// These two for one definition. A real one has two changes a year, each found in 32 steps.
const MAX_STEPS: usize = 500;
const MAX_CHANGES: usize = 16;
const HALF_A_YEAR: TimeDelta = TimeDelta::days(183);
/// Apps disagree on the hour of the night at which clocks change.
const TOLERANCE: TimeDelta = TimeDelta::hours(12);

/// Moments in UTC, each with the offset in seconds that a definition gives for it.
pub struct Samples(Vec<(NaiveDateTime, i32)>);

impl Samples {
    /// Those for the year around `window`, then those for the window alone. `None` if the
    /// definition cannot be read.
    pub fn around(definition: &Component, window: &Window) -> Option<[Self; 2]> {
        let wide = window.widened();
        let (from, to) = (wide.from.naive_utc(), wide.to.naive_utc());
        let year = (from - HALF_A_YEAR, to + HALF_A_YEAR);
        let changes = changes(definition, year)?;
        Some([Self::between(&changes, year)?, Self::between(&changes, (from, to))?])
    }

    fn between(changes: &[Change], (from, to): (NaiveDateTime, NaiveDateTime)) -> Option<Self> {
        let earliest = changes.first()?.before;
        let offset_at = |at: NaiveDateTime| {
            changes.iter().rfind(|change| change.at <= at).map_or(earliest, |change| change.after)
        };
        let inside = changes.iter().filter(|change| (from..=to).contains(&change.at));
        let sides = inside.flat_map(|change| [change.at - TOLERANCE, change.at + TOLERANCE]);
        let spread = (0..=8).map(|eighths| from + (to - from) / 8 * eighths);
        let is_clear =
            |at: &NaiveDateTime| changes.iter().all(|it| (it.at - *at).abs() >= TOLERANCE);
        let moments = sides.chain(spread).filter(is_clear);
        Some(Self(moments.map(|at| (at, offset_at(at))).collect()))
    }

    pub fn agree_with(&self, zone: Tz) -> bool {
        let offset_at = |at| zone.offset_from_utc_datetime(at).fix().local_minus_utc();
        self.0.iter().all(|(at, seconds)| offset_at(at) == *seconds)
    }
}

/// A change of the clocks, at a moment in UTC.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Change {
    at: NaiveDateTime,
    before: i32,
    after: i32,
}

/// The changes from `from` to `to` in order, or the last one before if there are none.
fn changes(
    definition: &Component,
    (from, to): (NaiveDateTime, NaiveDateTime),
) -> Option<Vec<Change>> {
    let (mut changes, mut previous, mut budget) = (Vec::new(), None, Budget::at_most(MAX_STEPS));
    for part in &definition.children {
        let after = offset(&part.text("TZOFFSETTO"))?;
        let before = offset(&part.text("TZOFFSETFROM")).unwrap_or(after);
        let first = Stamp::of(part.line("DTSTART")?)?.local;
        let mut onsets = vec![first];
        if let Some(line) = part.line("RRULE").filter(|line| !line.value.trim().is_empty()) {
            let rule: Rule = line.value.parse().ok()?;
            onsets.extend(pattern::starts(&rule, first, None, (from, to), &mut budget).ok()?);
            // A rule that has run out made its last change at about its end.
            onsets.extend(rule.until(None).ok()?.filter(|until| *until < from));
        }
        let listed = part.all("RDATE").flat_map(Stamp::list).map(|(stamp, _)| stamp.local);
        for onset in onsets.into_iter().chain(listed).filter(|onset| *onset <= to) {
            let change = Change { at: onset - TimeDelta::seconds(before.into()), before, after };
            if onset < from {
                previous = previous.max(Some(change));
            } else if changes.len() < MAX_CHANGES {
                changes.push(change);
            } else {
                return None;
            }
        }
    }
    changes.sort();
    Some(if changes.is_empty() { vec![previous?] } else { changes })
}

/// Seconds east of UTC, from `+0530`.
fn offset(text: &str) -> Option<i32> {
    let hhmm: i32 = text.trim().get(..5)?.parse().ok()?;
    Some(hhmm / 100 * 3600 + hhmm % 100 * 60)
}
