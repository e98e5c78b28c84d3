//! Calendars, on Google or any CalDAV server.
//!
//! A change is first planned, which writes nothing and gives a [`Revision`], and then applied.
//! Applying a revision twice changes the calendar once, and never overwrites a change that was
//! made elsewhere in between. Undo is applying it reversed.

mod agenda;
mod availability;
mod event;
mod ical;
mod listing;
mod pattern;
mod rule;
mod span;

use async_trait::async_trait;
use chrono::{DateTime, Utc};
use uuid::Uuid;

use crate::connectors::error::AccountError;

pub(crate) use agenda::{Agenda, Entry};
pub use availability::{conflicts, free_time};
pub use event::{CalendarInfo, Edit, Event, EventKey, Extent, NewEvent, Revision};
pub(crate) use event::{clipped, clipped_guests};
pub use ical::expand::Expansion;
pub(crate) use ical::{
    compare::{identical, look_alike},
    document::Component,
    edit::{Editor, create, stamp_revision},
    stamp::{Form, Length, Stamp},
};
pub use listing::Listing;
pub(crate) use listing::{Collector, Skipped};
pub(crate) use rule::{Rule, move_series};
pub use span::{Span, Window};

/// The calendars of one account.
#[async_trait]
pub trait Calendar: Send + Sync {
    /// The calendars that hold events, starting with the one where new events go. The first call
    /// asks the service, so it proves that the account works.
    async fn calendars(&self) -> Result<&[CalendarInfo], AccountError>;

    /// Every occurrence that overlaps the window, except the cancelled and the declined.
    async fn list(&self, calendar: &CalendarInfo, window: &Window)
    -> Result<Listing, AccountError>;

    /// The same `id` always names the same event.
    async fn plan_create(
        &self,
        calendar: &CalendarInfo,
        id: Uuid,
        new: &NewEvent,
    ) -> Result<Revision, AccountError>;

    async fn plan_update(
        &self,
        event: &Event,
        scope: Extent,
        edit: &Edit,
    ) -> Result<Revision, AccountError>;

    async fn plan_delete(&self, event: &Event, scope: Extent) -> Result<Revision, AccountError>;

    /// Returns the revision as the service stored it, which is the one to keep for undo. Fails
    /// with `Conflict` if the event is in neither of the revision's two states.
    async fn apply(
        &self,
        revision: &Revision,
        now: DateTime<Utc>,
    ) -> Result<Revision, AccountError>;
}

pub(super) fn unreadable() -> AccountError {
    AccountError::refused("this event is stored in a form that only its own app can change")
}
