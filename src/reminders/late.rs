//! Whatever goes out well after its time says so, and says when it was due.

use chrono::{DateTime, TimeDelta, Utc};
use chrono_tz::Tz;

use crate::{
    domain::{PartKind, Run, RunKind, Text},
    orchestrator::Answer,
    store::{Conn, journal},
    tools::{self, Work},
    when,
};

const LATE: TimeDelta = TimeDelta::minutes(2);
const DUE: &str = "due";

/// When it was due, in words, if that is long enough ago to mention.
pub(super) fn since(due: DateTime<Utc>, now: DateTime<Utc>, zone: Tz) -> Option<String> {
    (now - due > LATE).then(|| when::show(due, zone))
}

/// A run counts from when it was opened, so that "today" is right after an outage. The time that
/// it missed is kept in its journal.
pub(super) async fn note(conn: &mut Conn, run: &Run, due: DateTime<Utc>) -> anyhow::Result<()> {
    if run.said_at - due > LATE {
        let entry = &tools::journal_entry(DUE, &due)?;
        journal::insert(conn, &[journal::Row { run: run.id, entry }]).await?;
    }
    Ok(())
}

/// The line that opens the answer of a scheduled run, if it is late in setting to work.
pub struct Lateness(Option<String>);

impl Lateness {
    pub fn of(work: &Work) -> anyhow::Result<Self> {
        if work.run.kind != RunKind::Scheduled {
            return Ok(Self(None));
        }
        let due = work.journal.get(DUE)?.unwrap_or(work.run.said_at);
        let due = since(due, work.services.clock.now(), work.person.zone);
        Ok(Self(due.map(|due| format!("Task (late, due {due}):"))))
    }

    /// A run with nothing to say stays silent.
    pub fn mark(self, answer: Answer) -> Answer {
        match self.0.filter(|_| !answer.reply.is_empty()) {
            Some(line) => answer.with(PartKind::Opening, Text::trusted(line)),
            None => answer,
        }
    }
}
