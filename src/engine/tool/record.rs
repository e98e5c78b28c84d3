//! The journal's record of each tool call, and the net effect of a run's calls.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{
    outcome::{Fate, Mention, Outcome, Target},
    policy::Tally,
};
use crate::{
    base::{Text, Words},
    engine::{
        reply::{PartKind, Reply},
        run::{JournalEntry, JournalPath, journal},
    },
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    #[serde(rename = "verdict")]
    pub status: CallStatus,
    pub outcome: Outcome,
    pub used: Tally,
    /// The same for calls that ask for the same change. A tool that only reads has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<String>,
    /// Why it was refused, for a person. The outcome has it in English.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<Words>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallStatus {
    Read,
    Changed,
    /// It waits for the person's approval.
    Asked,
    /// The run had made this very call before, and it was not made again.
    Repeated,
    /// Nothing happened, and the outcome's content says why.
    Refused,
}

impl Record {
    /// Whether what it asked for is committed, or waits for approval.
    pub fn has_acted(&self) -> bool {
        matches!(self.status, CallStatus::Changed | CallStatus::Asked | CallStatus::Repeated)
    }

    pub fn is_refused_change(&self) -> bool {
        self.status == CallStatus::Refused && self.fingerprint.is_some()
    }

    /// Whether it changed or removed something that was there before.
    pub fn alters(&self) -> bool {
        self.target().is_some_and(|target| target.fate != Fate::Made)
    }

    /// What to tell the person when no model is there to put it in words.
    pub fn into_reply(self) -> Reply {
        let Outcome { content, mark, shown, .. } = self.outcome;
        match shown.is_empty() && self.status != CallStatus::Repeated {
            true => PartKind::Notice
                .of(Text::marked(self.refusal.unwrap_or(content.into()), mark.is_untrusted())),
            false => shown,
        }
    }

    fn target(&self) -> Option<&Target> {
        self.outcome.target.as_ref()
    }

    fn touches(&self, key: &str) -> bool {
        self.target().is_some_and(|target| target.key == key)
    }
}

/// The tool calls journalled `within` a path, or all of them, in the order made.
pub fn records(
    journal: &[JournalEntry],
    within: Option<&JournalPath>,
) -> anyhow::Result<Vec<Record>> {
    journal
        .iter()
        .filter(|entry| entry.tool.is_some() && within.is_none_or(|it| entry.path.is_within(it)))
        .map(journal::read)
        .collect()
}

/// What the first of `calls` to touch `key` did to it.
pub fn first_fate(calls: &[Record], key: &str) -> Option<Fate> {
    Some(calls.iter().find(|call| call.touches(key))?.target()?.fate)
}

/// The earlier call with this fingerprint, unless a later one has taken its effect away.
pub(super) fn already_made<'a>(calls: &'a [Record], fingerprint: &str) -> Option<&'a Record> {
    let at = calls.iter().rposition(|call| {
        matches!(call.status, CallStatus::Changed | CallStatus::Asked)
            && call.fingerprint.as_deref() == Some(fingerprint)
    })?;
    let is_overtaken = calls[at].target().is_some_and(|Target { key, fate }| {
        let last = calls[at + 1..].iter().rfind(|call| call.touches(key)).and_then(Record::target);
        // A new thing that was then corrected still exists, and must not be made twice.
        last.is_some_and(|last| *fate != Fate::Made || last.fate == Fate::Removed)
    });
    (!is_overtaken).then_some(&calls[at])
}

/// What `calls` show the person, without receipts that a later call superseded.
pub fn shown(calls: &[Record]) -> Reply {
    standing(calls).map(|(_, call)| call.outcome.shown.clone()).collect()
}

/// The things that `calls` came across. What was listed before a change may be out of date.
pub fn mentions(calls: &[Record]) -> Vec<Mention> {
    let last_change = calls.iter().rposition(Record::alters).unwrap_or_default();
    let fresh =
        standing(calls).filter(|(at, it)| it.status != CallStatus::Read || *at >= last_change);
    let mut handles = HashSet::new();
    let all = fresh.flat_map(|(_, call)| &call.outcome.mentions);
    all.filter(|mention| handles.insert(&mention.handle)).cloned().collect()
}

/// The calls whose effect no later one has replaced, each with its place.
fn standing(calls: &[Record]) -> impl Iterator<Item = (usize, &Record)> {
    let is_outdated = move |at: usize, Target { key, fate }: &Target| {
        let came_and_went = *fate == Fate::Removed && first_fate(calls, key) == Some(Fate::Made);
        came_and_went || calls[at + 1..].iter().any(|later| later.touches(key))
    };
    let all = calls.iter().enumerate();
    all.filter(move |&(at, call)| !call.target().is_some_and(|target| is_outdated(at, target)))
}
