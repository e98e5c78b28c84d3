//! "By Friday" in a mail counts from when the mail was sent, however late it is read.

use chrono::{DateTime, TimeDelta, Utc};

use super::{
    finding::fetch,
    reading::{Listing, Read, Search, ShownMail},
};
use crate::{
    engine::{
        run::{Work, journal},
        tool::{ActionError, ActionResult, Call, Record, Tool},
    },
    when,
};

/// A deadline missed by less than this is still worth a reminder, which then comes at once.
const GRACE: TimeDelta = TimeDelta::days(1);

/// The moment from which a reminder's time `phrase` counts.
pub async fn counting_from(
    call: &Call<'_>,
    email_id: Option<&str>,
    phrase: &str,
) -> ActionResult<DateTime<Utc>> {
    let Some(email_id) = email_id else { return Ok(call.said_at) };
    let (sent, zone) = (sent_at(call.work, email_id).await?, call.person().await?.zone);
    let schedule = when::parse(phrase, sent, zone)?;
    match schedule.next_after(sent, zone) {
        Some(first) if first < call.said_at && schedule.repeats() => Ok(call.said_at),
        Some(due) if due < call.said_at - GRACE => {
            Err(ActionError::refused(phrase!(mail_deadline_passed, due = when::show(due, zone))))
        }
        _ => Ok(sent),
    }
}

/// When a mail was sent. The mailbox is asked only if this run has not read it yet.
pub async fn sent_at(work: &Work, email_id: &str) -> ActionResult<DateTime<Utc>> {
    match already_read(work, email_id) {
        Some(sent) => Ok(sent),
        None => Ok(fetch(work, email_id).await?.email.sent.to_utc()),
    }
}

fn already_read(work: &Work, email_id: &str) -> Option<DateTime<Utc>> {
    mails_read(work)
        .into_iter()
        .find(|mail| mail.email_id == email_id)
        .map(|mail| mail.sent.to_utc())
}

/// The ids of all the mails that this run's tools have shown to a model.
pub fn ids_read(work: &Work) -> Vec<String> {
    mails_read(work).into_iter().map(|mail| mail.email_id).collect()
}

fn mails_read(work: &Work) -> Vec<ShownMail> {
    let entries = work.journal.entries();
    entries
        .iter()
        .filter(|entry| matches!(entry.tool.as_deref(), Some(Search::NAME | Read::NAME)))
        .filter_map(|entry| journal::read::<Record>(entry).ok())
        .filter_map(|record| serde_json::from_str::<Listing>(&record.outcome.content).ok())
        .flat_map(|listing| listing.emails)
        .collect()
}
