//! Calendars: reading iCalendar, both back ends, the agent and the workflows.

mod availability;
mod backends;
mod caldav;
mod fixtures;
mod google;
mod occurrences;
