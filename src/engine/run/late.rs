//! A scheduled run that starts late says so, and says when it was due.

use chrono::{DateTime, Utc};

use super::{entries, journal, path::JournalPath, work::Work};
use crate::{
    base::{Run, RunKind, Text, Words},
    db::Conn,
    engine::{
        outbox::{GRACE, task_heading},
        plan::Answer,
        reply::PartKind,
    },
};

const DUE: JournalPath = JournalPath::named("due");

/// Journals the due time of a late run. The run itself is dated when it was opened, so that "today"
/// is right after an outage.
pub async fn note_due(conn: &mut Conn, run: &Run, due: DateTime<Utc>) -> anyhow::Result<()> {
    if run.said_at - due > GRACE {
        let entry = &journal::entry(&DUE, &due)?;
        entries::insert(conn, &[(run.id, entry)]).await?;
    }
    Ok(())
}

/// The first line of a scheduled run's answer, if the run started late.
pub struct Lateness(Option<Words>);

impl Lateness {
    pub fn of(work: &Work) -> anyhow::Result<Self> {
        if work.run.kind != RunKind::Scheduled {
            return Ok(Self(None));
        }
        let due = work.journal.get(&DUE)?.unwrap_or(work.run.said_at);
        let is_late = work.services.clock.now() - due > GRACE;
        Ok(Self(is_late.then(|| task_heading(due, work.person.zone))))
    }

    /// A run with nothing to say stays silent.
    pub fn mark(self, answer: Answer) -> Answer {
        match self.0.filter(|_| !answer.reply.is_empty()) {
            Some(line) => answer.with(PartKind::Lateness, Text::trusted(line)),
            None => answer,
        }
    }
}
