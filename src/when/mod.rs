//! The time grammar: a phrase is understood whole or refused, never half read.
//!
//! `grammar`, `cron` and `ical` turn text into a `Draft` of what was said. `once`, `repeating`,
//! `adjust` and `range` give a draft its meaning for a clock and a zone. Nothing here does I/O.

pub(crate) mod adjust;
mod cron;
mod describe;
mod dotted;
mod draft;
mod frame;
mod grammar;
mod ical;
mod local;
mod night;
mod once;
mod phrase;
pub(crate) mod places;
mod range;
mod read;
mod recurrence;
mod refusal;
mod repeating;
mod rule;
mod schedule;
mod span;
mod time_of_day;

pub use adjust::adjust;
pub use describe::{show, zone_name};
pub(crate) use describe::{show_end, show_time, show_with_year};
pub use local::instant;
pub(crate) use local::{midnight, wall_clock};
pub(crate) use night::night;
pub(crate) use phrase::{depends_on_zone, names_day, names_length, names_time};
pub use phrase::{end_of_stay, moment, parse};
pub use places::{find_zone, guess_zone, is_zone_word};
pub use range::{past_range, range};
pub use refusal::Refusal;
pub use schedule::Schedule;
