//! Keeps a mail that is read twice from getting its reminder twice. What is surely a duplicate is
//! not set, and what may be one asks, so that no new reminder is lost.

use serde::{Deserialize, Serialize};

use crate::{
    base::{RunKind, Text, Words, words},
    connectors::mail::MailId,
    engine::tool::{ActionError, ActionResult, Call},
    features::{
        mail,
        reminders::{followed_up_mails, store, wording::timed},
    },
    when::Schedule,
};

#[derive(Serialize, Deserialize)]
pub enum Novelty {
    New,
    /// Its mail has a reminder, which may or may not be this one.
    Doubtful,
    /// With the line that names the reminder which exists.
    Duplicate(Text),
}

/// The mail that a new reminder is from. If the model does not say, it is any that the run has read.
pub async fn sources(call: &Call<'_>, email_id: Option<&str>) -> ActionResult<Vec<String>> {
    let own_id = |written: &str| MailId::split(written).1.to_owned();
    if email_id.is_some() || !call.trust.is_untrusted() {
        return Ok(email_id.map(own_id).into_iter().collect());
    }
    let mut ids = followed_up_mails::claimed(&mut *call.conn().await?, &call.work.run).await?;
    // After a failure the workflow takes up again each mail that is not known to have a reminder.
    if ids.len() > 1 {
        return Err(ActionError::refused("Give the email_id of the mail that this is from."));
    }
    ids.extend(mail::ids_read(call.work).iter().map(|id| own_id(id)));
    ids.sort_unstable();
    ids.dedup();
    Ok(ids)
}

/// Compares a reminder with those that earlier runs set from its `sources`.
pub async fn novelty(
    call: &Call<'_>,
    sources: &[String],
    text: &str,
    schedule: &Schedule,
) -> ActionResult<Novelty> {
    // A trusted step passes on the person's own wish, and they may want any number.
    if !call.trust.is_untrusted() {
        return Ok(Novelty::New);
    }
    let (run, zone) = (&call.work.run, call.person().await?.zone);
    let conn = &mut *call.conn().await?;
    let all_earlier = followed_up_mails::earlier(conn, run, sources).await?;
    let has_reminder = |id| all_earlier.iter().any(|earlier| earlier.mail_ids.contains(id));
    let mut is_doubtful = sources.iter().all(has_reminder);
    if let [only] = sources {
        is_doubtful |= followed_up_mails::has_unknown_reminder(conn, run.person, only).await?;
    }
    // Once the person has approved it, it is no duplicate.
    for earlier in all_earlier.iter().filter(|_| run.kind != RunKind::Approval) {
        let Some(known) = store::find(conn, run.person, earlier.reminder).await? else {
            continue;
        };
        let (same_time, same_text) =
            (*known.schedule == *schedule, words(&known.text) == words(text));
        let same_mail = sources.len() == 1 && earlier.mail_ids == sources;
        if same_time && (same_text || (same_mail && earlier.run_finished)) {
            let lead = |time: Words| match known.is_current() {
                true => phrase!(reminder_already_set, time),
                false => phrase!(reminder_already_sent, time),
            };
            return Ok(Novelty::Duplicate(timed(lead, &known, zone)));
        }
        is_doubtful |= same_time || same_text;
    }
    Ok(if is_doubtful { Novelty::Doubtful } else { Novelty::New })
}
