//! Folds old history into a short summary, so that prompts stay bounded. Only a text starts
//! this, and untrusted messages enter it only as stubs.

use tokio::time::Instant;

use crate::{
    agents::{self, Payer, SUMMARY},
    domain::{Person, PersonId, ThreadId, clip},
    llm::Stop,
    queue::Lease,
    services::Services,
    store::{
        history::{self, Span},
        people, threads,
    },
    tools::memory,
};

/// The number of messages past the summary at which a new one is written.
pub const DUE_AT: usize = 40;
/// The newest messages stay word for word.
const KEPT: usize = 12;
/// Anything older is left to search.
const MOST_FOLDED: usize = 100;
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
    let Some(last) = old.last().filter(|_| past.len() >= DUE_AT) else {
        return Ok(lease.discard().await?);
    };
    let earlier = thread.summary.iter().map(|summary| format!("Earlier summary: {summary}\n"));
    let lines = earlier.chain(old.iter().map(|message| memory::message_line(message, zone)));
    let request = SUMMARY.request(lines.collect::<Vec<_>>().join("\n"));
    let deadline = Instant::now() + services.config.run_deadline;
    let payer = Payer { services, person, run: None, deadline };
    let reply = agents::ask_once(&payer, "summary", &SUMMARY, &request).await?;

    // After a failure the old summary stands, and the next text tries again.
    let reply = reply.ok().filter(|reply| matches!(reply.stop, Stop::Done | Stop::Truncated));
    let summary = reply.map(|reply| clip(&agents::fit_to_send(&reply.text), LONGEST));
    let (mut tx, _) = lease.begin(person).await?;
    if let Some(summary) = summary.filter(|summary| !summary.is_empty()) {
        threads::set_summary(&mut tx, &thread, &summary, last.id).await?;
    }
    lease.finish(&mut tx).await?;
    Ok(tx.commit().await?)
}
