//! From text to a draft, in whichever notation the text is written.

use chrono_tz::Tz;

use super::draft::Draft;
use super::refusal::Reason;
use super::{cron, dotted, grammar, ical};

pub fn read(phrase: &str, zone: Tz) -> Result<Draft, Reason> {
    let text = grammar::normalise(phrase)?;
    if text.contains("freq=") {
        ical::read(&text)
    } else if let Some(draft) = cron::read(&text) {
        Ok(draft)
    } else {
        dotted::read(&text, zone)
    }
}
