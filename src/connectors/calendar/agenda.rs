//! The events of all of a person's calendars as one list. It says what it could not read, so that
//! a failure is never taken for a free day.

use std::collections::{HashMap, HashSet};

use futures::{StreamExt, future::join_all, stream};

use super::{
    event::{CalendarInfo, Event},
    listing::{Listing, Skipped},
    service::Calendar,
    span::Window,
};
use crate::{
    base::AccountId,
    connectors::{
        accounts::{Account, Purpose},
        error::AccountError,
        keyring::Keyring,
    },
};

/// Further occurrences of one invitation go to the end.
const MOST_A_DAY_IN_ORDER: usize = 2;

const CALENDARS_AT_ONCE: usize = 6;

#[derive(Debug, Clone)]
pub struct AgendaEntry {
    pub account: AccountId,
    pub calendar: CalendarInfo,
    pub event: Event,
}

#[derive(Debug, Default)]
pub struct Agenda {
    /// By start, and each day's all-day events first.
    pub entries: Vec<AgendaEntry>,
    /// Whether any calendar at all could be read.
    pub is_read: bool,
    /// Whether events may be missing, through a failure or a limit.
    pub incomplete: bool,
    pub skipped: Vec<Skipped>,
    /// The ids of the calendars that are listed but failed to give their events.
    pub unread_calendars: Vec<String>,
    /// At most one for each account.
    pub failures: Vec<(AccountId, AccountError)>,
}

impl Agenda {
    /// Reads those of `accounts` that have calendars. `None` if there is no such account.
    pub async fn read(keyring: &Keyring, accounts: &[Account], window: &Window) -> Option<Self> {
        let accounts = accounts.iter().filter(|account| account.serves(Purpose::Calendar));
        let parts = accounts.map(|account| async {
            match keyring.calendar(account) {
                Ok(service) => Self::of(account.id, &*service, window).await,
                Err(error) => Self::failed(account.id, error),
            }
        });
        let parts = join_all(parts).await;
        (!parts.is_empty()).then(|| Self::merge(parts, window))
    }

    /// One account's part, to be merged with the others'.
    pub async fn of(account: AccountId, service: &dyn Calendar, window: &Window) -> Self {
        let calendars = match service.calendars().await {
            Ok(calendars) => calendars,
            Err(error) => return Self::failed(account, error),
        };
        let listings: Vec<_> = calendars.iter().map(|it| service.list(it, window)).collect();
        let listings: Vec<_> = stream::iter(listings).buffered(CALENDARS_AT_ONCE).collect().await;

        let mut agenda = Self::default();
        for (calendar, listing) in calendars.iter().zip(listings) {
            match listing {
                Ok(Listing { events, incomplete, skipped }) => {
                    let entry = |event| AgendaEntry { account, calendar: calendar.clone(), event };
                    agenda.entries.extend(events.into_iter().map(entry));
                    agenda.incomplete |= incomplete;
                    agenda.skipped.extend(skipped);
                    agenda.is_read = true;
                }
                Err(error) => {
                    (agenda.incomplete, agenda.failures) = (true, vec![(account, error)]);
                    agenda.unread_calendars.push(calendar.id.clone());
                }
            }
        }
        agenda
    }

    pub fn merge(parts: Vec<Self>, window: &Window) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.entries.extend(part.entries);
            all.failures.extend(part.failures);
            all.unread_calendars.extend(part.unread_calendars);
            all.skipped.extend(part.skipped);
            all.is_read |= part.is_read;
            all.incomplete |= part.incomplete;
        }
        // Two accounts may share a calendar.
        let mut seen = HashSet::new();
        all.entries.retain(|entry| seen.insert(entry.event.key.clone()));
        all.entries.sort_by_cached_key(|AgendaEntry { event, .. }| {
            (event.span.bounds(window.zone).0, event.span.zone().is_some(), event.title.clone())
        });
        // Lists are cut short, so an invitation that repeats all day long must not fill them.
        let mut counts = HashMap::new();
        let crowding = all.entries.extract_if(.., |AgendaEntry { event, .. }| {
            let day = event.span.local_start().date();
            let count = counts.entry((event.key.item.clone(), day)).or_insert(0);
            *count += 1;
            !event.own && *count > MOST_A_DAY_IN_ORDER
        });
        let crowding: Vec<_> = crowding.collect();
        all.entries.extend(crowding);
        all
    }

    /// The titles, places, notes and guests of the person's `own` events or of the others, each once.
    pub fn texts(&self, own: bool) -> Vec<&str> {
        let events = self.events().filter(|event| event.own == own);
        let texts = events.flat_map(|event| {
            [&event.title, &event.location, &event.notes].into_iter().chain(&event.guests)
        });
        let mut seen = HashSet::new();
        texts.map(String::as_str).filter(|text| seen.insert(*text)).collect()
    }

    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.entries.iter().map(|entry| &entry.event)
    }

    fn failed(account: AccountId, error: AccountError) -> Self {
        Self { incomplete: true, failures: vec![(account, error)], ..Self::default() }
    }
}
