//! Compares what a run was declared to be for with what it committed, and says what is missing.

use super::{
    assignment::Assignment,
    delegate::Handover,
    execute::StepResult,
    learning,
    steps::{Plan, Step},
};
use crate::{
    base::{Effect, Text, ToWords, Words},
    engine::{
        agent::{self, Intent, StepOutcome},
        reply::{PartKind, Reply, asks_anything},
        run::Work,
        tool::Record,
    },
};

/// A run whose steps have all ended.
#[derive(Clone, Copy)]
pub struct Ended<'a> {
    pub work: &'a Work,
    pub assignment: &'a Assignment,
    pub plan: &'a Plan,
    pub results: &'a [StepResult],
}

impl<'a> Ended<'a> {
    pub fn steps(self) -> impl Iterator<Item = (&'a Step, &'a StepResult)> {
        self.plan.steps.iter().zip(self.results)
    }

    /// Whether a change was requested, but no step declared or made one. The steps' claims then
    /// went unchecked.
    pub fn has_overlooked_change(self) -> bool {
        self.assignment.asks_for_change == Some(true)
            && !self.calls().any(Record::has_acted)
            && self.intents().all(|intent| intent != Intent::Change)
    }

    pub fn has_failed(self) -> bool {
        self.steps().any(|(step, result)| failure(step, result).is_some())
    }

    pub fn notices(self) -> Reply {
        let mut lines = Vec::new();
        for (step, result) in self.steps() {
            if let Some(Handover::TakenBack(why)) = result.handover {
                lines.push(phrase!(step_taken_back, agent = step.agent, why));
            }
            lines.extend(failure(step, result));
            if result.outcome == StepOutcome::Skipped && self.has_failed() {
                lines.push(phrase!(step_skipped, step = title(step)));
            }
        }
        if self.has_left_undone() {
            let has_acted = self.calls().any(Record::has_acted) || learning::has_acted(self.work);
            lines.push(match has_acted {
                true => phrase!(nothing_else_changed),
                false => phrase!(nothing_changed),
            });
            lines.extend(self.work.mode.forbids(&Effect::Change(1)));
        }
        lines.into_iter().map(|line| PartKind::Notice.of(Text::trusted(line))).collect()
    }

    fn has_left_undone(self) -> bool {
        let asks = self.results.iter().any(|it| matches!(it.outcome, StepOutcome::Question(_)));
        let is_undone = |(intent, result): (Intent, &StepResult)| {
            let calls = &result.calls;
            match &result.outcome {
                _ if agent::is_left_to_person(self.work, calls) => false,
                // A "question" that asks nothing may be a false claim of success.
                StepOutcome::Question(words) => {
                    !asks_anything(words) && intent.is_unmet(self.work, calls)
                }
                StepOutcome::Silent | StepOutcome::Invited => false,
                StepOutcome::Unchanged => true,
                StepOutcome::Said(_) => result.ends_on_refusal,
                StepOutcome::Cannot(_) => {
                    intent.is_unmet(self.work, calls) || calls.iter().any(Record::has_acted)
                }
                // The failure notice already covers this.
                StepOutcome::Failed(_) if self.calls().any(Record::has_acted) => false,
                StepOutcome::Failed(_) => intent.is_unmet(self.work, calls),
                StepOutcome::Skipped => intent != Intent::NoChange && !asks && !self.has_failed(),
            }
        };
        let has_link = self.results.iter().any(|it| {
            it.outcome == StepOutcome::Invited || agent::is_left_to_person(self.work, &it.calls)
        });
        self.intents().zip(self.results).any(is_undone)
            || (self.has_overlooked_change() && !asks && !has_link)
    }

    fn intents(self) -> impl Iterator<Item = Intent> {
        (0..self.results.len())
            .map(move |position| self.plan.intent(position, self.assignment.asks_for_change))
    }

    fn calls(self) -> impl Iterator<Item = &'a Record> {
        self.results.iter().flat_map(|result| &result.calls)
    }
}

fn failure(step: &Step, result: &StepResult) -> Option<Words> {
    let why = match result.outcome {
        StepOutcome::Failed(why) => why.to_words(),
        // Every call was refused, so the step cannot know that there is nothing to report.
        StepOutcome::Silent if result.got_nowhere() => phrase!(unanswered_could_not_look),
        _ => return None,
    };
    Some(phrase!(step_failed, why, step = title(step)))
}

fn title(step: &Step) -> &str {
    step.agent.trim_end_matches("-agent")
}
