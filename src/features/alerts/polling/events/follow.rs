//! Keeps a rule for one event up to date with it, and ends the rule once the event has begun or is
//! lost.

use chrono::{DateTime, TimeDelta, Utc};

use super::{
    plan::{Reading, is_persons},
    read::read,
    store::GRACE,
};
use crate::{
    base::Text,
    connectors::calendar::{AgendaEntry, Event, Span},
    features::{
        alerts::{
            polling::{
                texts::{begin, post},
                visit::Visit,
            },
            store,
            watch::{EventRule, OneEvent, Rule, Watch},
        },
        calendar::title,
    },
    when,
};

/// How far an event that has gone from its place is looked for.
const FARTHEST_MOVE: TimeDelta = TimeDelta::days(366);
/// How long past its time an event is looked for in calendars that cannot be read whole.
const PATIENCE: TimeDelta = TimeDelta::days(1);

/// `reading` reaches to `until`.
pub async fn follow(
    visit: &mut Visit<'_>,
    watch: &mut Watch,
    reading: &Reading,
    until: DateTime<Utc>,
) -> anyhow::Result<()> {
    let Some(EventRule { minutes_before, only: Some(known) }) = watch.event_rule().cloned() else {
        return Ok(());
    };
    let (services, now) = (visit.services, visit.now);
    let mut found = find(&known, reading);
    if found.is_none() {
        let is_patient = now < known.starts_at + PATIENCE;
        let is_unread =
            !reading.unread.is_empty() || reading.unread_calendars.contains(&known.key.calendar);
        if known.starts_at >= until || (is_unread && is_patient) {
            return Ok(());
        }
        let year =
            read(visit, watch, now.min(known.starts_at) - GRACE, now + FARTHEST_MOVE).await?;
        found = find(&known, &year).or_else(|| in_moved_series(&known, &year));
        if found.is_none() && ((!year.is_complete && is_patient) || visit.is_quiet()) {
            return Ok(());
        }
    }
    match found {
        Some(event) if event.starts_at + GRACE > now => {
            if event != known {
                *watch.rule = Rule::Event(EventRule { minutes_before, only: Some(event) });
                store::set_rule(&mut *services.conn().await?, watch.id, &watch.rule).await?;
            }
        }
        begun => {
            let Some(mut tx) = begin(services, watch).await? else { return Ok(()) };
            store::set_stopped(&mut tx, watch.id, true, now).await?;
            if begun.is_none() {
                let start = when::show(known.starts_at, visit.person.zone);
                let news = services
                    .harmless(known.title.map(|title| phrase!(alert_event_lost, title, start)));
                post(&mut tx, services, watch, &news).await?;
            }
            tx.commit().await?;
        }
    }
    Ok(())
}

/// Moving a series renames its occurrences. Splitting it, or moving an event to another calendar,
/// may change its id as well.
fn find(known: &OneEvent, reading: &Reading) -> Option<OneEvent> {
    let events = || reading.entries.iter().map(|entry| &entry.event);
    // A colleague's calendar keeps its copy of a meeting that the person has declined.
    let may_hold_it = |it: &&AgendaEntry| is_persons(it) || it.calendar.id == known.key.calendar;
    let own = || reading.entries.iter().filter(may_hold_it).map(|it| &it.event);
    let is_same_item = |event: &&Event| {
        (&event.key.item, &event.key.occurrence) == (&known.key.item, &known.key.occurrence)
    };
    let is_that_day = |event: &&Event| {
        let day = event.span.zone().map(|zone| known.starts_at.with_timezone(&zone).date_naive());
        is_in_series(known, event) && day == Some(event.span.local_start().date())
    };
    let looks_the_same =
        |it: &OneEvent| (it.starts_at, &it.title.body) == (known.starts_at, &known.title.body);
    let event = events().find(|it| it.key == known.key);
    let event = event.or_else(|| own().find(is_same_item)).or_else(|| events().find(is_that_day));
    event.and_then(timed).or_else(|| own().filter_map(timed).find(looks_the_same))
}

/// The nearest occurrence, if it is too near to be the neighbour of a cancelled one.
fn in_moved_series(known: &OneEvent, year: &Reading) -> Option<OneEvent> {
    let events = year.entries.iter().map(|entry| &entry.event);
    let mut series: Vec<_> =
        events.filter(|it| is_in_series(known, it)).filter_map(timed).collect();
    series.sort_by_key(|it| it.starts_at);
    let gap = series.windows(2).map(|pair| pair[1].starts_at - pair[0].starts_at).min()?;
    series.into_iter().find(|it| (it.starts_at - known.starts_at).abs() < gap / 2)
}

fn is_in_series(known: &OneEvent, event: &Event) -> bool {
    (&event.key.calendar, &event.key.item) == (&known.key.calendar, &known.key.item)
}

fn timed(event: &Event) -> Option<OneEvent> {
    let Span::Timed { start, .. } = event.span else { return None };
    let title = Text::marked(title(event), !event.own);
    Some(OneEvent { key: event.key.clone(), title, starts_at: start })
}
