//! The one place that decides whether an effect may happen.

use serde::{Deserialize, Serialize};

use super::permits::Permits;
use crate::base::{Effect, Trust};

const MOST_UNASKED_CHANGES: u32 = 3;
const MOST_UNTRUSTED_ADDITIONS: u32 = 20;
/// More would be a flood, in which a person stops reading what they approve.
const MOST_QUESTIONS: u32 = 5;
/// The most calls that one approval may cover.
const LARGEST_BATCH: u32 = 40;

/// The thread's switch, and what the agent at work may do.
#[derive(Debug, Clone, Copy)]
pub struct Mode {
    pub safe: bool,
    pub permits: Permits,
}

impl Mode {
    /// The reason why the agent may not have this effect even with approval.
    pub fn forbids(self, effect: &Effect) -> Option<&'static str> {
        (!self.permits.allow(effect)).then_some(match self.permits.is_read_only() {
            true => "This agent is read-only. Send /agent general to make changes.",
            false => "This agent may not do that. Send /agent general for it.",
        })
    }
}

/// How much of its allowances a run, or one call of it, has used.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tally {
    changes: u32,
    untrusted_additions: u32,
    questions: u32,
    #[serde(default)]
    batched: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    Allow,
    Ask,
    Refuse(&'static str),
}

/// Decides on one call, given what the run has `used` so far, and says what the call would use.
/// `ahead` is how many things the rest of its turn would change.
pub fn decide(
    effect: &Effect,
    trust: &Trust,
    mode: Mode,
    used: Tally,
    ahead: u32,
) -> (Decision, Tally) {
    let untrusted = trust.is_untrusted();
    if let Some(reason) = mode.forbids(effect) {
        return (Decision::Refuse(reason), Tally::default());
    }
    let mut uses = Tally { changes: effect.changes(), ..Tally::default() };
    let batch = uses.changes.saturating_add(ahead);
    let is_few = used.changes.saturating_add(batch) <= MOST_UNASKED_CHANGES;
    let allowed = match effect {
        Effect::Read => true,
        _ if mode.safe => false,
        Effect::Add(count) if untrusted => {
            uses.untrusted_additions = *count;
            (used + uses).untrusted_additions <= MOST_UNTRUSTED_ADDITIONS
        }
        Effect::Add(_) => true,
        Effect::Change(_) => !untrusted && is_few,
        Effect::Move => is_few,
        Effect::Steer => !untrusted,
        Effect::Exempt(server) => !untrusted || *trust == Trust::Server(server.clone()),
        Effect::Reach | Effect::ChangeWithGuests => false,
    };
    if allowed {
        return (Decision::Allow, uses);
    }
    // A batch that is too large is counted whole, so that the rest of it asks too.
    let asks = Tally { changes: if is_few { uses.changes } else { batch }, ..Tally::default() };
    match effect.may_share_a_question() {
        true if used.batched < LARGEST_BATCH => (Decision::Ask, Tally { batched: 1, ..asks }),
        false if used.questions < MOST_QUESTIONS => (Decision::Ask, Tally { questions: 1, ..asks }),
        _ => {
            let reason =
                "Too many approvals are waiting from this request. Ask for the rest later.";
            (Decision::Refuse(reason), Tally::default())
        }
    }
}

impl Tally {
    pub fn has_changes_left(self) -> bool {
        self.changes < MOST_UNASKED_CHANGES
    }

    /// Gives back the allowance of a call that had no effect.
    pub fn refund(&mut self, unused: Self) {
        self.changes -= unused.changes;
        self.untrusted_additions -= unused.untrusted_additions;
        self.questions -= unused.questions;
        self.batched -= unused.batched;
    }
}

impl std::ops::Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            changes: self.changes.saturating_add(other.changes),
            untrusted_additions: self.untrusted_additions.saturating_add(other.untrusted_additions),
            questions: self.questions.saturating_add(other.questions),
            batched: self.batched.saturating_add(other.batched),
        }
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, tally| sum + tally)
    }
}
