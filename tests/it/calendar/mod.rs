//! Calendars: reading iCalendar, both back ends, the agent and the workflows.

mod accounts;
mod agent;
mod availability;
mod backends;
mod caldav;
mod crashes;
pub mod desk;
pub mod fixtures;
mod google;
mod neighbours;
mod occurrences;
mod wording;
mod workflows;
