//! Calendars, on Google, Outlook or any CalDAV server.
//!
//! A change is first planned, which writes nothing and gives a [`Revision`], and then applied.
//! Applying a revision twice changes the calendar once, and never overwrites a change that was
//! made elsewhere in between. Undo is applying it reversed.

mod agenda;
mod availability;
mod event;
mod ical;
mod invitation;
mod listing;
mod pattern;
mod rule;
mod service;
mod span;

pub(crate) use agenda::{Agenda, AgendaEntry};
pub use availability::{conflicts, free_time};
pub use event::{CalendarInfo, Edit, Event, EventKey, Extent, NewEvent, Revision};
pub(crate) use event::{clipped, clipped_guests, not_the_organizer, unreadable};
pub use ical::expand::Expansion;
pub(crate) use ical::{
    compare::{identical, look_alike},
    document::Component,
    edit::{Editor, create, stamp_revision},
    ending::end_recurrence,
    guest::Guest,
    stamp::{Form, Length, Stamp},
    zones::{Zones, named as zone_named},
};
pub(crate) use invitation::not_invited;
pub use invitation::{Invitation, Rsvp};
pub use listing::Listing;
pub(crate) use listing::{Collector, Skipped};
pub(crate) use rule::{Rule, move_series};
pub use service::Calendar;
pub use span::{Span, Window};
