//! A calendar in memory, for `textaide eval`. It keeps the same documents as a CalDAV server would.

use parking_lot::{Mutex, MutexGuard};
use std::{collections::BTreeMap, sync::Arc};

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use uuid::Uuid;

use crate::connectors::{
    AccountError,
    caldav::{parse, revision, update},
    calendar::{
        self, Calendar, CalendarInfo, Component, Edit, Editor, Event, Expansion, Extent, Guest,
        Invitation, Listing, NewEvent, Revision, Rsvp, Window,
    },
};

#[derive(Clone)]
pub struct SampleCalendar {
    info: [CalendarInfo; 1],
    owner: [String; 1],
    documents: Arc<Mutex<BTreeMap<String, String>>>,
}

impl SampleCalendar {
    pub fn new(owner: &str, events: &[NewEvent]) -> Result<Self, AccountError> {
        let document = |(number, event): (usize, _)| {
            let item = format!("sample-{number}");
            calendar::create(&item, event, Some(owner)).map(|document| (item, document.to_string()))
        };
        let documents = events.iter().enumerate().map(document).collect::<Result<_, _>>()?;
        let info = CalendarInfo {
            id: "sample".into(),
            name: "Home".into(),
            writable: true,
            owned: true,
            borrowed: false,
        };
        Ok(Self { info: [info], owner: [owner.into()], documents: Arc::new(Mutex::new(documents)) })
    }

    pub fn listing(&self, window: &Window) -> Listing {
        let mut expansion = Expansion::new(&self.info[0], &self.owner, window);
        for (item, text) in self.documents().iter() {
            expansion.add(item, text);
        }
        expansion.finish()
    }

    fn documents(&self) -> MutexGuard<'_, BTreeMap<String, String>> {
        self.documents.lock()
    }

    fn document_of(&self, event: &Event) -> Result<Component, AccountError> {
        parse(self.documents().get(&event.key.item).ok_or(AccountError::Gone)?)
    }
}

#[async_trait]
impl Calendar for SampleCalendar {
    async fn calendars(&self) -> Result<&[CalendarInfo], AccountError> {
        Ok(&self.info)
    }

    async fn list(&self, _: &CalendarInfo, window: &Window) -> Result<Listing, AccountError> {
        Ok(self.listing(window))
    }

    async fn plan_create(
        &self,
        calendar: &CalendarInfo,
        id: Uuid,
        new: &NewEvent,
    ) -> Result<Revision, AccountError> {
        let document = calendar::create(&id.to_string(), new, Some(&self.owner[0]))?;
        Ok(revision(&calendar.id, &id.to_string(), None, Some(&document)))
    }

    async fn plan_update(
        &self,
        event: &Event,
        scope: Extent,
        edit: &Edit,
    ) -> Result<Revision, AccountError> {
        update(&self.document_of(event)?, event, scope, edit, &self.owner)
    }

    async fn plan_delete(&self, event: &Event, scope: Extent) -> Result<Revision, AccountError> {
        let before = self.document_of(event)?;
        let after = Editor::open(before.clone(), event)?.delete(scope)?;
        Ok(revision(&event.key.calendar, &event.key.item, Some(&before), after.as_ref()))
    }

    async fn invitation(&self, event: &Event, scope: Extent) -> Result<Invitation, AccountError> {
        Ok(Guest::open(self.document_of(event)?, event, scope, &self.owner, false)?.invitation)
    }

    async fn answer(
        &self,
        event: &Event,
        scope: Extent,
        answer: Rsvp,
        now: DateTime<Utc>,
    ) -> Result<(), AccountError> {
        let guest = Guest::open(self.document_of(event)?, event, scope, &self.owner, false)?;
        self.documents().insert(event.key.item.clone(), guest.answer(answer, now).to_string());
        Ok(())
    }

    async fn apply_one(
        &self,
        revision: &Revision,
        _: DateTime<Utc>,
    ) -> Result<Revision, AccountError> {
        match &revision.after {
            Some(text) => self.documents().insert(revision.item.clone(), text.clone()),
            None => self.documents().remove(&revision.item),
        };
        Ok(revision.clone())
    }
}
