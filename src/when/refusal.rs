//! Why a phrase was refused, worded so that a person or a model can try again.

use std::ops::RangeInclusive;

/// The longest phrase that is read, in bytes.
pub const MAX_PHRASE: usize = 600;

/// The years that the zone database covers. They also bound every search for a date.
pub const YEARS: RangeInclusive<i32> = 1970..=2099;

const FORMS: &str = "Accepted forms, in English: \"in 20 minutes\", \"tomorrow at 5pm\", \
    \"next Friday morning\", \"5 March 2030 at 17:30\", \"2 days before 5 March\", \
    \"3pm New York time\", \"weekdays at 7am\", \
    \"every day at 8am and 8pm\", \"every other Friday until 1 June\", \"every 2 hours, 5 times\", \
    \"last day of the month\", ISO 8601, five-field cron, RRULE.";

const RANGE_FORMS: &str = "Accepted forms, in English: \"today\", \"tomorrow afternoon\", \
    \"next week\", \"last 3 days\", \"next 2 weeks\", \"since Tuesday\", \"Monday to Friday\", \
    \"5 March to 9 March\", \"March\", \"2030-03-05\".";

/// A phrase that was not accepted. Its text says why and lists the accepted forms.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason} {forms}")]
pub struct Refusal {
    reason: Reason,
    forms: &'static str,
}

impl Refusal {
    /// Whether the phrase was understood, but names only times that have passed.
    pub fn is_past(&self) -> bool {
        self.reason == Reason::Past
    }

    /// The reason alone, as a sentence short enough for a text message.
    pub fn reason(&self) -> String {
        self.reason.to_string()
    }

    pub(super) fn of_range(reason: Reason) -> Self {
        Self { reason, forms: RANGE_FORMS }
    }
}

impl From<Reason> for Refusal {
    fn from(reason: Reason) -> Self {
        Self { reason, forms: FORMS }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Reason {
    #[error("That time has already passed.")]
    Past,
    #[error("A time may be at most {MAX_PHRASE} bytes long.")]
    TooLong,
    #[error("I could not read \"{0}\" as a time.")]
    Unread(String),
    #[error("The parts of that time do not fit together.")]
    Conflict,
    #[error("There is no such date.")]
    NoSuchDate,
    #[error("Dates must lie between the years {} and {}.", YEARS.start(), YEARS.end())]
    OutOfRange,
    #[error("That time is unclear: {0}.")]
    Unclear(&'static str),
    #[error("I cannot follow {0}.")]
    Unsupported(&'static str),
}

impl Reason {
    pub const WHICH_DAY: Self = Self::Unclear("say which day");
    pub const BACKWARDS: Self = Self::Unclear("it ends before it starts");

    /// Quotes the start of the part that could not be read.
    pub fn unread(rest: &str) -> Self {
        Self::Unread(rest.chars().filter(|c| !c.is_control()).take(40).collect())
    }
}
