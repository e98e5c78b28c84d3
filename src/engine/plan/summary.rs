//! Folds old history into a short summary, so that prompts stay bounded. Only a text starts
//! this, and untrusted messages enter it only as stubs.

use chrono_tz::Tz;
use tokio::time::Instant;

use crate::{
    base::{Person, PersonId, ThreadId, clip},
    db::queue::Lease,
    engine::{
        agent::{self, Payer, SUMMARY},
        conversation::{self, Past, Span, history, threads},
        people,
        run::JournalPath,
        services::Services,
    },
    llm::Stop,
};

/// The number of messages past the summary at which a new one is written.
pub const DUE_AT: usize = 40;
/// The newest messages stay word for word.
const KEPT: usize = 12;
const FOLDED_AT_ONCE: usize = 100;
/// Reached only when a summary is rebuilt. Older messages are left to search.
const MOST_FOLDED: usize = 5 * FOLDED_AT_ONCE;
/// In characters.
const LONGEST: usize = 1200;

pub async fn summarise(
    services: &Services,
    person: PersonId,
    thread: ThreadId,
    lease: Lease,
) -> anyhow::Result<()> {
    let mut conn = services.conn().await?;
    let Person { zone, .. } = people::get(&mut conn, person).await?;
    let thread = threads::get(&mut conn, thread).await?;
    let past = history::recent(&mut conn, &[Span::of(&thread, MOST_FOLDED)]).await?;
    let past = past.into_iter().next().unwrap_or_default();
    drop(conn);

    let old = &past[..past.len().saturating_sub(KEPT)];
    if past.len() < DUE_AT {
        return Ok(services.discard(&lease).await?);
    }
    let deadline = Instant::now() + services.config.run_deadline;
    let payer = Payer { services, person, run: None, deadline };
    let (mut summary, mut through) = (thread.summary.clone(), None);
    for messages in old.chunks(FOLDED_AT_ONCE) {
        // After a failure the summary so far stands, and the next text goes on from there.
        let Some(longer) = fold(&payer, summary.as_deref(), messages, zone).await? else { break };
        (summary, through) = (Some(longer), messages.last().map(|message| message.id));
    }

    let (mut tx, _) = services.lock_for(&lease, person).await?;
    if let Some((summary, through)) = summary.zip(through) {
        threads::set_summary(&mut tx, &thread, &summary, through).await?;
    }
    lease.finish(&mut tx).await?;
    Ok(tx.commit().await?)
}

/// One summary of the `earlier` one and `messages`. `None` if the model gave none.
async fn fold(
    payer: &Payer<'_>,
    earlier: Option<&str>,
    messages: &[Past],
    zone: Tz,
) -> anyhow::Result<Option<String>> {
    let earlier = earlier.into_iter().map(|summary| format!("Earlier summary: {summary}\n"));
    let timed = &payer.services.abilities().timed_messages;
    let lines =
        earlier.chain(messages.iter().map(|it| conversation::message_line(it, zone, timed)));
    let request = SUMMARY.request(lines.collect::<Vec<_>>().join("\n"));
    let reply = agent::ask_once(payer, &JournalPath::named("summary"), &SUMMARY, &request).await?;
    let reply = reply.ok().filter(|reply| matches!(reply.stop, Stop::Done | Stop::Truncated));
    let summary =
        reply.map(|reply| clip(&agent::fit_to_send(payer.services, &reply.text), LONGEST));
    Ok(summary.filter(|summary| !summary.is_empty()))
}
