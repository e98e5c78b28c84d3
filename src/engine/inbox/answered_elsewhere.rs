//! Tells which missed texts have had an answer that this database knows nothing of: from another
//! deployment on the same number, or from this one before it was restored from a backup.

use std::collections::{HashMap, HashSet};

use chrono::{DateTime, TimeDelta, Utc};

use super::arrivals;
use crate::{
    base::Address,
    channels::{Inbound, MessageLog},
    engine::services::Services,
};

/// A message that comes later than this is not taken for the answer to a text.
const ANSWER_WITHIN: TimeDelta = TimeDelta::minutes(3);

/// The provider ids of the `missed` texts that were followed by a message we have no record of.
pub async fn find(
    services: &Services,
    log: &dyn MessageLog,
    missed: &[&Inbound],
) -> anyhow::Result<HashSet<String>> {
    let mut by_sender: HashMap<&Address, Vec<&Inbound>> = HashMap::new();
    for &text in missed {
        by_sender.entry(&text.from).or_default().push(text);
    }
    let mut answered = HashSet::new();
    for (sender, texts) in by_sender {
        let Some(since) = texts.iter().filter_map(|text| text.sent_at).min() else { continue };
        let mut foreign = foreign_messages(services, log, sender, since).await?;
        let follows = |text: &Inbound, (from, at): &(Address, DateTime<Utc>)| {
            text.to.as_ref() == Some(from)
                && text.sent_at.is_some_and(|sent| (sent..=sent + ANSWER_WITHIN).contains(at))
        };
        // The provider answers a keyword itself.
        let (keywords, others): (Vec<_>, Vec<_>) =
            texts.into_iter().partition(|text| text.keyword.is_some());
        for keyword in keywords {
            if let Some(at) = foreign.iter().position(|message| follows(keyword, message)) {
                foreign.remove(at);
            }
        }
        let is_answered = |text: &&Inbound| foreign.iter().any(|message| follows(text, message));
        answered.extend(others.into_iter().filter(is_answered).map(|it| it.provider_id.clone()));
    }
    Ok(answered)
}

/// From which address, and when, `to` was sent something that is not in our outbox.
async fn foreign_messages(
    services: &Services,
    log: &dyn MessageLog,
    to: &Address,
    since: DateTime<Utc>,
) -> anyhow::Result<Vec<(Address, DateTime<Utc>)>> {
    let sent = match log.sent_to(to, since).await {
        Err(error) if error.is_passing() => return Err(error.into()),
        sent => sent.unwrap_or_default(),
    };
    if sent.is_empty() {
        return Ok(Vec::new());
    }
    // Read after the log, so that every message of ours in the log is already committed.
    let ours = arrivals::sent_since(&mut *services.conn().await?, to, since).await?;
    let foreign = sent.into_iter().filter(|logged| {
        !ours.iter().any(|part| match &part.provider_id {
            Some(id) => *id == logged.report.provider_id,
            None => logged.carries(&part.body, part.template),
        })
    });
    Ok(foreign.filter_map(|logged| logged.from.zip(logged.created_at)).collect())
}
