//! Clashes and free time, worked out from a listing.

use chrono::{DateTime, NaiveTime, TimeDelta, Utc};
use chrono_tz::Tz;

use super::{
    event::Event,
    span::{Span, Window},
};
use crate::when;

/// The busy events that overlap `span`. Events that only touch do not clash.
pub fn conflicts<'a>(
    events: impl IntoIterator<Item = &'a Event>,
    span: &Span,
    zone: Tz,
) -> Vec<&'a Event> {
    let window = Window::around(span, zone);
    events.into_iter().filter(|event| event.busy && window.overlaps(&event.span)).collect()
}

/// The gaps of at least `shortest` between busy events, within `hours` of each day, which count
/// from midnight on the clock.
pub fn free_time<'a>(
    events: impl IntoIterator<Item = &'a Event>,
    window: &Window,
    hours: (TimeDelta, TimeDelta),
    shortest: TimeDelta,
) -> Vec<(DateTime<Utc>, DateTime<Utc>)> {
    let zone = window.zone;
    let mut busy: Vec<_> = events
        .into_iter()
        .filter(|event| event.busy)
        .map(|event| event.span.bounds(zone))
        .collect();
    busy.retain(|(start, end)| start < end);
    busy.sort();

    let day_of = |moment: DateTime<Utc>| moment.with_timezone(&zone).date_naive();
    let mut gaps = Vec::new();
    for day in day_of(window.from).iter_days().take_while(|day| *day <= day_of(window.to)) {
        let at = |hour| when::instant(day.and_time(NaiveTime::MIN) + hour, zone);
        let (mut free_from, close) = (at(hours.0).max(window.from), at(hours.1).min(window.to));
        for &(start, end) in busy.iter().take_while(|(start, _)| *start < close) {
            gaps.push((free_from, start));
            free_from = free_from.max(end);
        }
        gaps.push((free_from, close));
    }
    gaps.retain(|(start, end)| start < end && *end - *start >= shortest);
    gaps
}
