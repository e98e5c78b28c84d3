//! Reads a run's calendars, and finds an event again by the id that a model was given.

use chrono::{Days, NaiveDate};
use chrono_tz::Tz;
use futures::future::join_all;

use super::{ids::id_at, wording};
use crate::{
    base::{AccountId, Words},
    connectors::{
        AccountError,
        calendar::{Agenda, AgendaEntry, Calendar, Event, Window},
    },
    engine::tool::{ActionError, ActionResult},
    features::accounts::{Opened, Sources},
};

pub type Calendars<'a> = Sources<'a, dyn Calendar>;

pub struct Reading {
    pub agenda: Agenda,
    /// Each account that failed, and why.
    failures: Vec<Words>,
}

impl Reading {
    /// What the person must be told if this is not the whole of their calendar.
    pub fn caveat(&self) -> Option<Words> {
        let lead = match (self.agenda.is_read, self.agenda.incomplete || !self.failures.is_empty())
        {
            (false, _) => phrase!(calendar_unread),
            (true, true) => phrase!(calendar_partly_read),
            (true, false) => return None,
        };
        let skipped = self.agenda.skipped.iter().map(wording::skipped);
        Some(Words::join([lead].into_iter().chain(self.failures.clone()).chain(skipped), " "))
    }

    /// Whether nothing can be read until the person connects an account again.
    pub fn needs_reconnect(&self) -> bool {
        let failures = &self.agenda.failures;
        !self.agenda.is_read && failures.iter().any(|(_, error)| *error == AccountError::Reconnect)
    }
}

pub async fn read(calendars: &Calendars<'_>, window: &Window) -> ActionResult<Reading> {
    let parts = calendars.open.iter().map(|it| Agenda::of(it.account.id, &**it, window));
    let agenda = Agenda::merge(join_all(parts).await, window);
    let mut failures = calendars.failures.clone();
    for (account, error) in &agenda.failures {
        match opened(calendars, *account)?.checked::<()>(Err(error.clone())).await {
            Err(ActionError::Refused(reason)) => failures.push(reason),
            other => other?,
        }
    }
    if let Some(calendar) = calendars.open.first() {
        calendar.work.note_links(agenda.texts(true)).await?;
    }
    Ok(Reading { agenda, failures })
}

/// The day to look on, and a digest of where the event is kept. A service's own ids would not do:
/// whoever sends an invitation chooses them, and could write a sentence.
pub fn id_of(event: &Event) -> String {
    id_at(&event.key, &event.span)
}

/// An event that the person may change.
pub async fn find(calendars: &Calendars<'_>, id: &str, zone: Tz) -> ActionResult<AgendaEntry> {
    writable(find_any(calendars, id, zone).await?)
}

/// As [`find`], and also if the person has declined it.
pub async fn find_invitation(
    calendars: &Calendars<'_>,
    id: &str,
    zone: Tz,
) -> ActionResult<AgendaEntry> {
    writable(look_up(calendars, id, zone, true).await?)
}

fn writable(entry: AgendaEntry) -> ActionResult<AgendaEntry> {
    let entry = Some(entry).filter(|it| it.calendar.writable);
    entry.ok_or_else(|| ActionError::refused(phrase!(calendar_read_only)))
}

pub async fn find_any(calendars: &Calendars<'_>, id: &str, zone: Tz) -> ActionResult<AgendaEntry> {
    look_up(calendars, id, zone, false).await
}

async fn look_up(
    calendars: &Calendars<'_>,
    id: &str,
    zone: Tz,
    with_declined: bool,
) -> ActionResult<AgendaEntry> {
    let unknown = || ActionError::refused(phrase!(calendar_unknown_id));
    let id = id.trim();
    let day = id.split_once('-').filter(|(day, _)| day.len() == 8);
    let day = day.and_then(|(day, _)| NaiveDate::parse_from_str(day, "%Y%m%d").ok());
    // The day is on the event's own clock, which may be 26 hours from the person's.
    let window = Window::days(day.ok_or_else(unknown)? - Days::new(2), 5, zone);
    let reading = read(calendars, &Window { with_declined, ..window }).await?;
    let caveat = reading.caveat();
    let found = reading.agenda.entries.into_iter().find(|entry| id_of(&entry.event) == id);
    found.ok_or_else(|| caveat.map_or_else(unknown, ActionError::Refused))
}

pub fn opened<'a, 'w>(
    calendars: &'a Calendars<'w>,
    account: AccountId,
) -> ActionResult<&'a Opened<'w, dyn Calendar>> {
    calendars.open.iter().find(|it| it.account.id == account).ok_or_else(|| {
        let reasons = Words::join(&calendars.failures, " ");
        ActionError::refused(Words::join([phrase!(calendar_account_unusable), reasons], " "))
    })
}
