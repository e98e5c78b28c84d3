//! Google Calendar. A change is a patch of just the fields that differ, conditional on the ETag
//! that was just read.

mod wire;

use std::{collections::HashMap, time::Duration};

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use chrono_tz::Tz;
use reqwest::Method;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use tokio::sync::OnceCell;
use uuid::Uuid;

use self::wire::{CalendarEntry, Fields, Page, Resource, inherited};
use super::session::{Api, Session};
use crate::connectors::{
    calendar::{
        Calendar, CalendarInfo, Collector, Edit, Event, Extent, Invitation, Listing, NewEvent,
        Revision, Rsvp, Rule, Skipped, Span, Window, end_recurrence, move_series, not_invited,
        not_the_organizer, unreadable,
    },
    error::AccountError,
    transport::too_large,
};

/// The later ones are for a page that turns out too large to read.
const PAGE_SIZES: [&str; 3] = ["250", "50", "10"];
/// Of an event with more, Google lists only the person. A change fetches the event whole.
const MAX_LISTED_GUESTS: &str = "100";
const MAX_PAGES: usize = 20;
/// Where the snapshot of a new series holds what it takes over from the one that it replaces.
const INHERITED: &str = "inherited";

pub struct GoogleCalendar {
    session: Session,
    account: OnceCell<Account>,
}

struct Account {
    calendars: Vec<CalendarInfo>,
    /// The person's address, which is the id of their primary calendar.
    address: Option<String>,
}

impl GoogleCalendar {
    pub fn new(session: Session) -> Self {
        Self { session, account: OnceCell::new() }
    }

    async fn account(&self) -> Result<&Account, AccountError> {
        self.account.get_or_try_init(|| self.discover()).await
    }

    async fn discover(&self) -> Result<Account, AccountError> {
        let mut entries = Vec::<CalendarEntry>::new();
        match self.pages(&["users", "me", "calendarList"], &[], |entry| entries.push(entry)).await {
            Ok(_) => {}
            // The person may have granted events but not the list of calendars.
            Err(AccountError::NotGranted | AccountError::Refused(_)) => {
                let (id, name) = ("primary".to_owned(), "Calendar".to_owned());
                let primary =
                    CalendarInfo { id, name, writable: true, owned: true, borrowed: false };
                return Ok(Account { calendars: vec![primary], address: None });
            }
            Err(error) => return Err(error),
        }
        entries.retain(|entry| entry.primary || entry.selected);
        entries.sort_by_key(|entry| !entry.primary);
        let address = entries.first().filter(|entry| entry.primary).map(|entry| entry.id.clone());
        Ok(Account { calendars: entries.into_iter().map(CalendarEntry::info).collect(), address })
    }

    /// Hands `take` the items of a paged list, and says whether that was all of them.
    async fn pages<T: DeserializeOwned>(
        &self,
        path: &[&str],
        query: &[(&str, &str)],
        mut take: impl FnMut(T),
    ) -> Result<bool, AccountError> {
        let (mut token, mut size) = (None::<String>, 0);
        for _ in 0..MAX_PAGES {
            let mut call =
                self.session.get(Api::Calendar, path).query("maxResults", PAGE_SIZES[size]);
            for (name, value) in query {
                call = call.query(name, value);
            }
            if let Some(token) = &token {
                call = call.query("pageToken", token);
            }
            let page: Page<T> = match call.send().await {
                Err(error) if error == too_large() && size + 1 < PAGE_SIZES.len() => {
                    size += 1;
                    continue;
                }
                page => page?,
            };
            page.items.into_iter().for_each(&mut take);
            token = page.next_page_token;
            if token.is_none() {
                break;
            }
        }
        Ok(token.is_none())
    }

    /// Google keeps a deleted event, as cancelled.
    async fn fetch(&self, calendar: &str, id: &str) -> Result<Option<Resource>, AccountError> {
        match self.session.get(Api::Calendar, &["calendars", calendar, "events", id]).send().await {
            Ok(resource) => Ok(Some(resource)),
            Err(AccountError::NotFound | AccountError::Gone) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The id of the occurrence or its series, and what is stored there.
    async fn current<'a>(
        &self,
        event: &'a Event,
        scope: Extent,
    ) -> Result<(&'a String, Resource), AccountError> {
        let key = &event.key;
        let item = key.occurrence.as_ref().filter(|_| scope == Extent::Occurrence);
        let item = item.unwrap_or(&key.item);
        let resource = self.fetch(&key.calendar, item).await?;
        let resource = resource.filter(|found| !found.is_cancelled()).ok_or(AccountError::Gone)?;
        Ok((item, resource))
    }

    /// In a calendar that someone shares with the person, an answer would be given in their name.
    async fn invitation_in(
        &self,
        calendar: &str,
        resource: &Resource,
    ) -> Result<Invitation, AccountError> {
        let is_own = self.account().await?.address.as_deref().is_none_or(|own| own == calendar);
        resource.invitation().filter(|_| is_own).ok_or_else(not_invited)
    }

    /// The fields of the occurrence or its series, and a revision that so far deletes them.
    async fn open(&self, event: &Event, scope: Extent) -> Result<(Fields, Revision), AccountError> {
        let (item, resource) = self.current(event, scope).await?;
        let revision = Revision {
            calendar: event.key.calendar.clone(),
            item: item.clone(),
            before: Some(json!(resource.fields()).to_string()),
            after: None,
            reaches_others: resource.involves_others(),
            then: None,
        };
        Ok((resource.fields(), revision))
    }

    /// Plans a series with these `fields` in the place of the one that holds `event`.
    async fn successor(
        &self,
        event: &Event,
        edit: &Edit,
        mut fields: Fields,
    ) -> Result<Revision, AccountError> {
        let path = ["calendars", &event.key.calendar, "events", &event.key.item];
        let series: Value = self.session.get(Api::Calendar, &path).send().await?;
        if series["organizer"]["self"] != true {
            return Err(not_the_organizer());
        }
        // Google will name the person as its creator, whoever wrote the words.
        fields.untrusted |= !event.own;
        let mut after = json!(fields);
        after[INHERITED] = inherited(series).into();
        Ok(Revision {
            calendar: event.key.calendar.clone(),
            item: edit.successor_of(&event.key.item),
            before: None,
            after: Some(after.to_string()),
            reaches_others: !fields.guests.is_empty(),
            then: None,
        })
    }

    async fn insert(&self, revision: &Revision, new: &Fields) -> Result<Resource, AccountError> {
        let planned =
            revision.after.as_deref().and_then(|it| serde_json::from_str::<Value>(it).ok());
        let mut body =
            planned.and_then(|it| it[INHERITED].as_object().cloned()).unwrap_or_default();
        let base: Resource = serde_json::from_value(json!(body)).map_err(|_| unreadable())?;
        body.extend(base.patch_to(new));
        body.insert("id".to_owned(), json!(revision.item));
        if matches!(new.span(Tz::UTC), Some(Span::AllDay { .. })) {
            // As Google's own app does: a birthday does not use up the day.
            body.entry("transparency").or_insert(json!("transparent"));
        }
        let path = ["calendars", &revision.calendar, "events"];
        let call = self.session.call(Method::POST, Api::Calendar, &path);
        // Without these, Google drops a video link and files.
        let call = call.query("conferenceDataVersion", "1").query("supportsAttachments", "true");
        match call.query("sendUpdates", notify(revision)).json(body.into()).send().await {
            Err(AccountError::AlreadyExists) => {
                self.fetch(&revision.calendar, &revision.item).await?.ok_or(AccountError::Conflict)
            }
            inserted => inserted,
        }
    }

    /// Patches `current` into `wanted`, or deletes it.
    async fn change<T: DeserializeOwned>(
        &self,
        revision: &Revision,
        current: &Resource,
        wanted: Option<&Fields>,
    ) -> Result<T, AccountError> {
        let path = ["calendars", &revision.calendar, "events", &revision.item];
        let call = |method| self.session.call(method, Api::Calendar, &path);
        let call = match wanted {
            Some(wanted) => call(Method::PATCH).json(current.patch_to(wanted).into()),
            None => call(Method::DELETE),
        };
        call.query("sendUpdates", notify(revision)).header("If-Match", &current.etag).send().await
    }
}

#[async_trait]
impl Calendar for GoogleCalendar {
    fn retry_after(&self) -> Option<Duration> {
        self.session.calendar_wait.left()
    }

    async fn calendars(&self) -> Result<&[CalendarInfo], AccountError> {
        Ok(&self.account().await?.calendars)
    }

    async fn list(
        &self,
        calendar: &CalendarInfo,
        window: &Window,
    ) -> Result<Listing, AccountError> {
        let person = self.account().await?.address.as_deref();
        let wide = window.widened();
        let (from, to) = (wide.from.to_rfc3339(), wide.to.to_rfc3339());
        let query = [
            ("singleEvents", "true"),
            ("orderBy", "startTime"),
            ("maxAttendees", MAX_LISTED_GUESTS),
            ("timeMin", from.as_str()),
            ("timeMax", to.as_str()),
        ];
        let (mut collector, mut places) = (Collector::default(), HashMap::new());
        // Each is read by itself, so that an odd one does not spoil its page.
        let take = |item: Value| {
            let resource = serde_json::from_value::<Resource>(item).ok();
            if resource.as_ref().is_some_and(|it| it.is_off(window.with_declined)) {
                return;
            }
            match resource.and_then(|resource| resource.event(calendar, person, window.zone)) {
                Some(event) if window.overlaps(&event.span) => {
                    let place = places.entry(event.key.item.clone()).or_insert(0);
                    collector.offer(event, *place);
                    *place += 1;
                }
                Some(_) => {}
                None => collector.skip(Skipped::default()),
            }
        };
        let is_all = self.pages(&["calendars", &calendar.id, "events"], &query, take).await?;
        let listing = collector.finish();
        Ok(Listing { incomplete: listing.incomplete || !is_all, ..listing })
    }

    async fn plan_create(
        &self,
        calendar: &CalendarInfo,
        id: Uuid,
        new: &NewEvent,
    ) -> Result<Revision, AccountError> {
        let mut fields = Fields::default();
        revise(&mut fields, &new.into(), &new.span)?;
        Ok(Revision {
            calendar: calendar.id.clone(),
            item: id.simple().to_string(),
            before: None,
            after: Some(json!(fields).to_string()),
            reaches_others: !new.guests.is_empty(),
            then: None,
        })
    }

    async fn plan_update(
        &self,
        event: &Event,
        scope: Extent,
        edit: &Edit,
    ) -> Result<Revision, AccountError> {
        let scope = if edit.rule.is_some() { Extent::Series } else { scope };
        let (mut fields, mut revision) = self.open(event, scope).await?;
        let mut past = fields.clone();
        revise(&mut fields, edit, &event.span)?;
        if let Some(first) = past.span(event.span.zone().unwrap_or(Tz::UTC))
            && let Some(end) = edit.end_of(&first)
        {
            past.recurrence = end_recurrence(&past.recurrence, &first, end)?;
            revision.after = Some(json!(past).to_string());
            // In this order, a failure halfway leaves too many occurrences and not too few.
            return Ok(self.successor(event, edit, fields).await?.followed_by(revision));
        }
        revision.after = Some(json!(fields).to_string());
        revision.reaches_others |= !edit.add_guests.is_empty();
        Ok(revision)
    }

    async fn plan_delete(&self, event: &Event, scope: Extent) -> Result<Revision, AccountError> {
        Ok(self.open(event, scope).await?.1)
    }

    async fn invitation(&self, event: &Event, scope: Extent) -> Result<Invitation, AccountError> {
        self.invitation_in(&event.key.calendar, &self.current(event, scope).await?.1).await
    }

    async fn answer(
        &self,
        event: &Event,
        scope: Extent,
        answer: Rsvp,
        _: DateTime<Utc>,
    ) -> Result<(), AccountError> {
        let (item, resource) = self.current(event, scope).await?;
        self.invitation_in(&event.key.calendar, &resource).await?;
        let path = ["calendars", &event.key.calendar, "events", item];
        let call = self.session.call(Method::PATCH, Api::Calendar, &path);
        let call = call.query("sendUpdates", "all").header("If-Match", &resource.etag);
        call.json(resource.answering(answer)).send::<IgnoredAny>().await.map(drop)
    }

    async fn apply_one(
        &self,
        revision: &Revision,
        _: DateTime<Utc>,
    ) -> Result<Revision, AccountError> {
        let (before, after) = (snapshot(&revision.before)?, snapshot(&revision.after)?);
        let found = self.fetch(&revision.calendar, &revision.item).await?;
        let current = found.as_ref().filter(|found| !found.is_cancelled()).map(Resource::fields);

        let created_already = before.is_none() && current.is_some();
        let is_done = current.as_ref().map(Fields::sorted) == after.as_ref().map(Fields::sorted);
        let stored = match (&found, &after) {
            _ if is_done || created_already => current,
            _ if current.is_none() && before.is_some() => return Err(AccountError::Gone),
            _ if current != before => return Err(AccountError::Conflict),
            (None, Some(new)) => Some(self.insert(revision, new).await?.fields()),
            (Some(found), Some(wanted)) => {
                Some(self.change::<Resource>(revision, found, Some(wanted)).await?.fields())
            }
            (Some(found), None) => {
                self.change::<IgnoredAny>(revision, found, None).await.map(|_| None)?
            }
            (None, None) => None,
        };
        Ok(Revision { after: stored.map(|fields| json!(fields).to_string()), ..revision.clone() })
    }
}

/// Makes `edit` to an event, an occurrence or a series, which was listed at `shown`.
fn revise(fields: &mut Fields, edit: &Edit, shown: &Span) -> Result<(), AccountError> {
    let texts = [
        (&mut fields.summary, &edit.title),
        (&mut fields.location, &edit.location),
        (&mut fields.description, &edit.notes),
    ];
    for (field, text) in texts {
        if let Some(text) = text {
            field.clone_from(text);
        }
    }
    fields.untrusted |= edit.untrusted;
    fields.guests.retain(|guest| !edit.remove_guests.contains(guest));
    fields.guests.extend(edit.add_guests.iter().cloned());

    match (&edit.rule, &edit.span) {
        (Some(rule), span) => {
            fields.set_span(span.as_ref().unwrap_or(shown));
            fields.recurrence = vec![format!("RRULE:{rule}")];
        }
        (None, Some(wanted)) if fields.recurrence.is_empty() => fields.set_span(wanted),
        (None, Some(wanted)) => {
            let old = fields.span(shown.zone().unwrap_or(Tz::UTC)).ok_or_else(unreadable)?;
            let new = move_series(&old, shown, wanted);
            for line in fields.recurrence.iter_mut().filter(|line| line.starts_with("RRULE:")) {
                let rule: Rule = line.parse().map_err(|_| unreadable())?;
                *line = format!("RRULE:{}", rule.moved(&old, &new)?);
            }
            fields.set_span(&new);
        }
        (None, None) => {}
    }
    Ok(())
}

fn snapshot(text: &Option<String>) -> Result<Option<Fields>, AccountError> {
    text.as_deref().map(serde_json::from_str).transpose().map_err(|_| unreadable())
}

/// Google tells guests nothing unless asked to.
fn notify(revision: &Revision) -> &'static str {
    if revision.reaches_others { "all" } else { "none" }
}
