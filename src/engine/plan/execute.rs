//! Runs each step as soon as the steps that it depends on have finished. One that falls short skips
//! its dependants and no others.

use futures::{FutureExt, StreamExt, stream::FuturesUnordered};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    assignment::Assignment,
    briefing::Briefing,
    delegate::{self, Handover},
    gather,
    steps::{Plan, Step},
    team::{Member, Team},
};
use crate::{
    base::{Text, Trust},
    engine::{
        agent::{self, Ending, Intent, Specialist, StepOutcome, Unanswered, Worker},
        run::{JournalPath, Progress, StepChange, StepState, Work},
        tool::{
            self, CallStatus, Record,
            remote::{self, Offer},
        },
    },
};

#[derive(Clone, Serialize, Deserialize)]
pub struct StepResult {
    pub outcome: StepOutcome,
    pub trust: Trust,
    /// Set if the step was a delegate's.
    pub handover: Option<Handover>,
    /// Its tool calls, which stand even if it then failed.
    #[serde(skip)]
    pub calls: Vec<Record>,
    /// Whether the last turn that tried a change had one refused.
    #[serde(default)]
    pub ends_on_refusal: bool,
}

impl StepResult {
    /// For a step that no agent worked on.
    pub fn of(outcome: StepOutcome, trust: Trust) -> Self {
        Self { outcome, trust, handover: None, calls: Vec::new(), ends_on_refusal: false }
    }

    /// The whole result, for a later step or the composer.
    pub fn report(&self) -> String {
        let shown = self.calls.iter().map(|call| &call.outcome).filter(|it| !it.shown.is_empty());
        let actions: Vec<_> = shown.map(|outcome| outcome.content.as_str()).collect();
        let answer = match &self.outcome {
            StepOutcome::Said(words)
            | StepOutcome::Question(words)
            | StepOutcome::Cannot(words) => words,
            StepOutcome::Silent => "Nothing to report.",
            StepOutcome::Unchanged => "This step changed nothing.",
            StepOutcome::Invited => "This step waits for the person to sign in. They have a link.",
            StepOutcome::Failed(_) | StepOutcome::Skipped => {
                "This step failed. Its result is unknown."
            }
        };
        let status = match self.handover {
            None => return [actions, vec![answer]].concat().join("\n").trim_end().to_owned(),
            Some(Handover::Answered) => "done",
            Some(Handover::TakenBack(_)) => "failed, so the answer is your own attempt",
        };
        json!({"delegateStatus": status, "actions": actions, "answer": answer}).to_string()
    }

    /// Whether a later step can build on it.
    pub fn is_usable(&self) -> bool {
        match self.outcome {
            StepOutcome::Said(_) => true,
            StepOutcome::Silent => !self.got_nowhere(),
            StepOutcome::Question(_) => self.calls.iter().any(Record::has_acted),
            _ => false,
        }
    }

    /// Whether it made calls, and every one was refused.
    pub fn got_nowhere(&self) -> bool {
        !self.calls.is_empty() && self.calls.iter().all(|call| call.status == CallStatus::Refused)
    }

    fn state(&self) -> StepState {
        match self.outcome {
            StepOutcome::Failed(_) => StepState::Failed,
            StepOutcome::Skipped => StepState::Skipped,
            _ => StepState::Done,
        }
    }
}

/// One result for each step, in the plan's order.
pub async fn run(
    work: &Work,
    assignment: &Assignment,
    plan: &Plan,
) -> anyhow::Result<Vec<StepResult>> {
    run_after(work, assignment, plan, Vec::new()).await
}

/// The same for a plan whose first steps code has `done` itself.
pub async fn run_after(
    work: &Work,
    assignment: &Assignment,
    plan: &Plan,
    done: Vec<StepResult>,
) -> anyhow::Result<Vec<StepResult>> {
    let mut waiting: Vec<(u8, &Step)> = (0..).zip(&plan.steps).skip(done.len()).collect();
    let mut results: Vec<_> = done.into_iter().map(Some).collect();
    results.resize(plan.steps.len(), None);
    let mut running = FuturesUnordered::new();
    loop {
        waiting.retain(|&(position, step)| {
            let input =
                |&earlier: &u8| Some((earlier, results.get(usize::from(earlier))?.clone()?));
            let Some(inputs) = step.depends_on.iter().map(input).collect::<Option<Vec<_>>>() else {
                return true;
            };
            let alone = plan.steps.len() == 1;
            let (briefing, intent) =
                (&assignment.briefing, plan.intent(position.into(), assignment.asks_for_change));
            let task = Task { work, briefing, plan, step, intent, position, alone, inputs };
            // Boxed, since the set keeps one spare entry of the same size.
            running.push(Box::pin(task.run()).map(move |result| (position, result)));
            false
        });
        let Some((position, result)) = running.next().await else {
            return Ok(results.into_iter().flatten().collect());
        };
        results[usize::from(position)] = Some(result?);
    }
}

/// A step that is ready to run.
struct Task<'a> {
    work: &'a Work,
    briefing: &'a Briefing,
    plan: &'a Plan,
    step: &'a Step,
    intent: Intent,
    position: u8,
    alone: bool,
    inputs: Vec<(u8, StepResult)>,
}

impl Task<'_> {
    async fn run(self) -> anyhow::Result<StepResult> {
        let (work, path) = (self.work, JournalPath::step(self.position));
        let calls = || tool::records(&work.journal.entries(), Some(&path));
        if let Some(mut result) = work.journal.get::<StepResult>(&path)? {
            result.calls = calls()?;
            // The journal holds the words, and whether they may be sent follows from the calls.
            if let StepOutcome::Said(words) = &result.outcome {
                result.outcome = self.intent.judge(
                    work,
                    &result.calls,
                    agent::fit_to_send(&work.services, words),
                );
            }
            return Ok(result);
        }
        let mut result = self.attempt(&path).await?;
        result.calls = calls()?;

        let report = Text::marked(result.report(), result.trust.is_untrusted());
        let ended = StepChange::end(work.run.id, self.position.into(), result.state(), report);
        work.note(Progress { steps: vec![ended], ..Progress::entry(&path, &result)? }).await;
        if !self.alone {
            // The run may now be waiting on other steps.
            work.save().await?;
        }
        Ok(result)
    }

    async fn attempt(&self, path: &JournalPath) -> anyhow::Result<StepResult> {
        let work = self.work;
        let inputs = || self.inputs.iter().map(|(_, input)| input);
        let trust = inputs().fold(Trust::stored(work.run.untrusted), |all, it| all.join(&it.trust));
        if !inputs().all(StepResult::is_usable) {
            return Ok(StepResult::of(StepOutcome::Skipped, trust));
        }
        if !self.inputs.is_empty() && inputs().all(|input| input.outcome == StepOutcome::Silent) {
            return Ok(StepResult::of(StepOutcome::Silent, trust));
        }
        work.note(Progress::step(StepChange::start(work.run.id, self.position.into()))).await;
        let (ending, handover) = match Team::of(work, &self.briefing.request)
            .member(&self.step.agent)
        {
            Some(Member::Specialist(agent)) => (self.consult(path, agent, trust).await?, None),
            Some(Member::Delegate(agent)) => {
                let task = format!(
                    "{}{}\n\nYour task:\n{}",
                    self.briefing.basics().trim_end(),
                    self.results(&trust),
                    self.step.task
                );
                let (ending, handover) =
                    Box::pin(delegate::run(work, path, agent, task, &trust, self.intent)).await?;
                (ending, Some(handover))
            }
            None => return Ok(StepResult::of(StepOutcome::Failed(Unanswered::NotAllowed), trust)),
        };
        let Ending { outcome, trust, ends_on_refusal } = ending;
        Ok(StepResult { handover, ends_on_refusal, ..StepResult::of(outcome, trust) })
    }

    async fn consult(
        &self,
        path: &JournalPath,
        specialist: Specialist<'_>,
        trust: Trust,
    ) -> anyhow::Result<Ending> {
        let mut worker = Worker::specialist(self.work, specialist, &trust, self.intent);
        if let Specialist::Server(server) = specialist {
            let offer = Box::pin(remote::tools(self.work, server)).await?;
            let ending = |outcome| Ending { outcome, trust: trust.clone(), ends_on_refusal: false };
            worker.tools = match offer {
                Offer::Ready(tools) => tools,
                Offer::Invited => return Ok(ending(StepOutcome::Invited)),
                Offer::Unavailable => return Ok(ending(StepOutcome::Failed(Unanswered::Offline))),
            };
        }
        if specialist.is_isolated() && self.builds_on_private(self.step) {
            worker.learn_private();
        }
        worker.prompt += &agent::voice(&self.work.agent);
        let mut prompt = match specialist.is_isolated() {
            true => Box::pin(gather::for_isolated_step(self.work)).await?,
            false => self.briefing.prompt_with_ids(),
        };
        prompt += &self.results(&trust);
        if self.step.task != self.briefing.request || specialist.is_isolated() {
            let others = if self.alone { "" } else { " (other agents do the rest)" };
            prompt += &format!("\n\nYour task{others}:\n{}", self.step.task);
        }
        agent::converse(self.work, path, worker, prompt).await
    }

    /// Whether `step` depends on one that was not isolated, directly or through others.
    fn builds_on_private(&self, step: &Step) -> bool {
        let team = Team::of(self.work, &self.briefing.request);
        let mut inputs =
            step.depends_on.iter().filter_map(|&at| self.plan.steps.get(usize::from(at)));
        inputs.any(|input| !team.is_isolated(&input.agent) || self.builds_on_private(input))
    }

    /// What the earlier steps found, as a reader with this mark may see it.
    fn results(&self, reader: &Trust) -> String {
        let result = |(position, input): &(u8, StepResult)| {
            let unshown = input.calls.iter().filter(|call| call.outcome.shown.is_empty());
            let read = tool::mentions(&unshown.cloned().collect::<Vec<_>>());
            let ids: String = read.iter().map(|it| format!("\n{}", it.line(reader))).collect();
            let heading = if ids.is_empty() { "" } else { "\nIt came across:" };
            format!("\n\nResult of step {position}:\n{}{heading}{ids}", input.report())
        };
        self.inputs.iter().map(result).collect()
    }
}
