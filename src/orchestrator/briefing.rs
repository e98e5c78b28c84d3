//! What every model is told of the person and the conversation. Its size is bounded however long
//! their history is, and it shows untrusted text only as a stub.

use serde::{Deserialize, Serialize};

use super::summary;
use crate::{
    domain::clip,
    store::{
        Conn, changes,
        facts::{self, Matching},
        history, reminders,
    },
    tools::{Work, memory, scheduler},
};

const MATCHING_FACTS: i64 = 5;
const FACTS: usize = 10;
const LISTED_REMINDERS: usize = 20;
/// These two in characters.
const HISTORY: usize = 5000;
const LONGEST_LINE: usize = 300;

#[derive(Serialize, Deserialize)]
pub struct Briefing {
    context: String,
    pub request: String,
    /// Whether the history has grown long enough to be summarised.
    #[serde(skip)]
    pub summary_due: bool,
}

impl Briefing {
    pub async fn gather(work: &Work, request: String) -> anyhow::Result<Self> {
        let conn = &mut *work.services.conn().await?;
        let (person, thread) = (&work.person, &work.thread);
        let past = history::recent(conn, thread, summary::DUE_AT as i64).await?;

        let mut context = format!(
            "Now: {} ({}{}).\n",
            work.services.clock.now().with_timezone(&person.zone).format("%A %-d %B %Y, %H:%M"),
            person.zone,
            if person.zone_stated { "" } else { ", guessed" },
        );
        let mut section = |title: &str, lines: Vec<String>| {
            if !lines.is_empty() {
                context += &format!("\n{title}:\n{}\n", lines.join("\n"));
            }
        };
        section("Their name", person.name.iter().cloned().collect());
        section("Some stored facts", known_facts(conn, work, &request).await?);
        section("Earlier conversation", thread.summary.iter().cloned().collect());
        let lines = past.iter().map(|message| memory::message_line(message, person.zone));
        section("Recent messages", last_that_fit(lines));
        section("Reminders last shown", last_list(conn, work).await?);
        let receipt = changes::last_receipt(conn, thread.id).await?.filter(|it| !it.untrusted);
        section("Last change", receipt.iter().map(|it| clip(&it.body, LONGEST_LINE)).collect());

        Ok(Self { context, request, summary_due: past.len() >= summary::DUE_AT })
    }

    /// The context, then the request.
    pub fn prompt(&self) -> String {
        format!("{}\nNew text:\n{}", self.context, self.request)
    }
}

/// The facts that share a word with the request, and then the newest.
async fn known_facts(conn: &mut Conn, work: &Work, request: &str) -> sqlx::Result<Vec<String>> {
    let (person, thread) = (work.run.person, work.run.thread);
    let mut known = facts::newest(conn, person, thread, FACTS as i64).await?;
    if known.len() == FACTS {
        let matching =
            facts::search(conn, person, thread, request, Matching::AnyWord, MATCHING_FACTS).await?;
        known.retain(|fact| matching.iter().all(|other| other.id != fact.id));
        known.splice(..0, matching);
    }
    Ok(known.iter().take(FACTS).map(memory::fact_line).collect())
}

async fn last_list(conn: &mut Conn, work: &Work) -> sqlx::Result<Vec<String>> {
    if work.thread.last_list.is_empty() {
        return Ok(Vec::new());
    }
    let current = reminders::current(conn, work.run.person).await?;
    let shown = (1..).zip(&work.thread.last_list).take(LISTED_REMINDERS);
    let line = |(number, id): (u32, _)| {
        let reminder = current.iter().find(|reminder| reminder.id == id)?;
        let line = scheduler::for_model(reminder, work.person.zone);
        Some(format!("Shown as {number}: {}", clip(&line, LONGEST_LINE)))
    };
    Ok(shown.filter_map(|(number, id)| line((number, *id))).collect())
}

fn last_that_fit(lines: impl DoubleEndedIterator<Item = String>) -> Vec<String> {
    let mut length = 0;
    let fits = |line: &String| {
        length += line.chars().count();
        length <= HISTORY
    };
    let mut kept: Vec<_> = lines.rev().take_while(fits).collect();
    kept.reverse();
    kept
}
