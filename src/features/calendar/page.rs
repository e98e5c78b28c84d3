//! The week ahead: calendar events and reminders, day by day. A calendar that cannot be read is
//! never shown as a free day.

use std::{iter::successors, time::Duration};

use askama::Template;
use chrono::{DateTime, Datelike, Days, NaiveDate, TimeDelta, Utc};
use chrono_tz::Tz;
use futures::future::join_all;
use tokio::time::timeout;

use crate::{
    base::{Words, locale::Formatted},
    connectors::{
        AccountError, accounts,
        calendar::{Agenda, Event, Span, Window},
    },
    features::reminders::{self, Reminder, ReminderState},
    http::page::{Document, LivePage, PageVisit, live},
    when,
};

/// How long a calendar may keep the page from appearing, and how long once the page is on screen.
const FIRST_PATIENCE: Duration = Duration::from_millis(1500);
const LATER_PATIENCE: Duration = Duration::from_secs(10);
const DAYS: u64 = 7;
/// A reminder that is due more often than this in a day is listed once.
const MOST_IN_A_DAY: usize = 3;

#[derive(Template)]
#[template(path = "features/calendar/page.html")]
struct View {
    days: Vec<Day>,
    zone: Words,
    connected: bool,
    incomplete: bool,
    /// Why events may be missing, for each account that failed.
    causes: Vec<Words>,
    /// Whether a calendar may yet answer.
    is_loading: bool,
}

struct Day {
    name: Words,
    date: Words,
    entries: Vec<AgendaLine>,
}

struct AgendaLine {
    /// `None` if it fills the day.
    at: Option<DateTime<Utc>>,
    time: Words,
    title: Words,
    detail: Words,
    is_reminder: bool,
}

pub struct AgendaPage;

impl LivePage for AgendaPage {
    fn names(&self) -> &'static [&'static str] {
        &["agenda", "calendar"]
    }

    fn title(&self) -> Words {
        phrase!(calendar_page_title)
    }

    async fn show(&self, visit: &PageVisit<'_>) -> anyhow::Result<Document> {
        let (PageVisit { services, person, .. }, now) = (*visit, visit.services.clock.now());
        let mut accounts = accounts::of_person(&mut *services.conn().await?, person.id).await?;
        let week = Window::days(now.with_timezone(&person.zone).date_naive(), DAYS, person.zone);
        accounts.retain(|account| account.has_calendar);
        let patience = if visit.is_refresh { LATER_PATIENCE } else { FIRST_PATIENCE };
        let reads = accounts
            .chunks(1)
            .map(|one| timeout(patience, Agenda::read(&services.keyring, one, &week)));
        let (mut parts, mut causes, mut is_loading) = (Vec::new(), Vec::new(), false);
        for (account, read) in accounts.iter().zip(join_all(reads).await) {
            let failure = match &read {
                Ok(Some(part)) => part.failures.first().map(|(_, error)| error.clone()),
                Ok(None) => Some(AccountError::Reconnect),
                Err(_) if visit.is_refresh => Some(AccountError::Unavailable),
                Err(_) => None,
            };
            is_loading |= read.is_err() && !visit.is_refresh;
            causes.extend(failure.map(|error| cause(&account.address, &error)));
            parts.extend(read.ok().flatten());
        }
        let (connected, agenda) = (!accounts.is_empty(), Agenda::merge(parts, &week));
        let incomplete = agenda.incomplete || is_loading || !causes.is_empty();
        let mut reminders = reminders::current(&mut *services.conn().await?, person.id).await?;
        reminders.retain(|reminder| reminder.state == ReminderState::Live);

        let today = now.with_timezone(&person.zone).date_naive();
        let day = |ahead| {
            let date = today + Days::new(ahead);
            let window = Window::days(date, 1, person.zone);
            let events = agenda.events().filter(|event| window.overlaps(&event.span));
            let mut entries: Vec<_> = events.map(|event| event_entry(event, &window)).collect();
            entries
                .extend(reminders.iter().flat_map(|reminder| reminder_entries(reminder, &window)));
            entries.sort_by_key(|entry| entry.at);
            Day { name: name(date, ahead), date: Formatted::DayAndMonth(date).into(), entries }
        };
        let (days, zone) = ((0..DAYS).map(day).collect(), when::zone_name(person.zone));
        live::framed(self, visit, &View { days, zone, connected, incomplete, causes, is_loading })
    }
}

fn cause(address: &str, error: &AccountError) -> Words {
    match error {
        AccountError::Reconnect => phrase!(calendar_page_reconnect, address),
        other => phrase!(calendar_page_failure, address, why = other),
    }
}

fn event_entry(event: &Event, day: &Window) -> AgendaLine {
    let (at, until) = match event.span {
        Span::Timed { start, end, .. } if start >= day.from || end < day.to => {
            let time = clock(end, day.zone);
            let weekday = Formatted::ShortWeekday(end.with_timezone(&day.zone).weekday());
            let until = match end > day.to {
                true => phrase!(calendar_page_until_day, weekday, time),
                false => phrase!(calendar_page_until, time),
            };
            (Some(start.max(day.from)), until)
        }
        _ => (None, Words::default()),
    };
    AgendaLine {
        at,
        time: at.map_or_else(|| phrase!(calendar_page_all_day), |at| clock(at, day.zone)),
        title: match event.title.as_str() {
            "" => phrase!(calendar_page_untitled),
            title => title.into(),
        },
        detail: Words::join([until, event.location.as_str().into()], " · "),
        is_reminder: false,
    }
}

fn reminder_entries(reminder: &Reminder, day: &Window) -> Vec<AgendaLine> {
    let after = |at: &DateTime<Utc>| reminder.schedule.next_after(*at, day.zone);
    let first = Some(reminder.next_at)
        .filter(|next| *next >= day.from)
        .or_else(|| after(&(day.from - TimeDelta::seconds(1))));
    let due = successors(first, after).take_while(|at| *at < day.to);
    let mut due: Vec<_> = due.take(MOST_IN_A_DAY + 1).collect();
    let mut detail = phrase!(calendar_page_reminder);
    if due.len() > MOST_IN_A_DAY {
        due.truncate(1);
        detail = detail + ", " + reminder.schedule.in_words(day.zone);
    }
    let entry = |at| AgendaLine {
        at: Some(at),
        time: clock(at, day.zone),
        title: Words::from(&reminder.text),
        detail: detail.clone(),
        is_reminder: true,
    };
    due.into_iter().map(entry).collect()
}

fn name(date: NaiveDate, days_ahead: u64) -> Words {
    match days_ahead {
        0 => phrase!(calendar_page_today),
        1 => phrase!(calendar_page_tomorrow),
        _ => Formatted::Weekday(date.weekday()).into(),
    }
}

fn clock(at: DateTime<Utc>, zone: Tz) -> Words {
    when::show_time(when::wall_clock(at, zone).time())
}
