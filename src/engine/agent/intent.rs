//! What a step was declared to be for, and how it ended once that is compared with its calls.

use serde::{Deserialize, Serialize};

use super::{attachments, meter::Unanswered};
use crate::engine::{
    reply::PartKind,
    run::{self, Work},
    tool::{CallStatus, Record},
};

/// Declared by the classifier or the planner, before anything is done.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Intent {
    Change,
    NoChange,
    Undeclared,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepOutcome {
    /// The words may be empty, where receipts or a list say it all.
    Said(String),
    Question(String),
    Cannot(String),
    /// A scheduled run has nothing to report.
    Silent,
    /// The step claimed success without making its change. Its words are not sent.
    Unchanged,
    Failed(Unanswered),
    Skipped,
    /// It cannot begin until the person signs in, and they are sent a link for that.
    Invited,
}

impl Intent {
    /// Whether the step was meant to change something and `calls` did not.
    pub fn is_unmet(self, work: &Work, calls: &[Record]) -> bool {
        let has_read = calls.iter().any(|call| call.status == CallStatus::Read)
            || attachments::are_in(&work.run.request);
        let is_change = match self {
            // An attempted change counts, whatever was declared.
            _ if calls.iter().any(Record::is_refused_change) => true,
            Self::Change => true,
            Self::NoChange => false,
            Self::Undeclared => !has_read,
        };
        is_change && !calls.iter().any(Record::has_acted)
    }

    /// The outcome of a step that claims to be done, saying `words`.
    pub fn judge(self, work: &Work, calls: &[Record], words: String) -> StepOutcome {
        match self.is_unmet(work, calls) {
            false => StepOutcome::Said(words),
            true if is_left_to_person(work, calls) => StepOutcome::Said(String::new()),
            true => StepOutcome::Unchanged,
        }
    }
}

/// Whether the person is sent a link, on which they make the change themselves.
pub fn is_left_to_person(work: &Work, calls: &[Record]) -> bool {
    let has_link = |call: &Record| call.outcome.shown.has(&PartKind::Link);
    let lacks_account =
        |call: &Record| call.status == CallStatus::Refused && run::has_invited(work);
    calls.iter().any(|call| has_link(call) || lacks_account(call))
}
