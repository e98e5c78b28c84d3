//! Runs each step as soon as the steps that it depends on have finished. A failure skips its
//! dependants and no others.

use futures::{FutureExt, StreamExt, stream::FuturesUnordered};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{
    Briefing,
    delegate::{self, Handover},
    plan::{Plan, Step},
    prose,
    team::{Member, Team},
};
use crate::{
    agents::{self, Ending, Specialist, Unanswered, Worker},
    domain::{Text, Trust},
    store::steps::{StepChange, StepState},
    tools::{self, Progress, Record, Work},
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
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StepOutcome {
    Said(String),
    Failed(Unanswered),
    Skipped,
}

impl StepResult {
    /// The whole result, for a later step or the composer.
    pub fn report(&self) -> String {
        let shown =
            self.calls.iter().map(|call| &call.outcome).filter(|it| !it.shown.body.is_empty());
        let actions: Vec<_> = shown.map(|outcome| outcome.content.as_str()).collect();
        let answer = match &self.outcome {
            StepOutcome::Said(words) => words,
            StepOutcome::Failed(_) | StepOutcome::Skipped => {
                "This step failed. Its result is unknown."
            }
        };
        let status = match self.handover {
            None => return [actions, vec![answer]].concat().join("\n"),
            Some(Handover::Answered) => "done",
            Some(Handover::TakenBack(_)) => "failed, so the answer is your own attempt",
        };
        json!({"delegateStatus": status, "actions": actions, "answer": answer}).to_string()
    }

    fn state(&self) -> StepState {
        match self.outcome {
            StepOutcome::Said(_) => StepState::Done,
            StepOutcome::Failed(_) => StepState::Failed,
            StepOutcome::Skipped => StepState::Skipped,
        }
    }
}

/// One result for each step, in the plan's order.
pub async fn run(work: &Work, briefing: &Briefing, plan: &Plan) -> anyhow::Result<Vec<StepResult>> {
    run_after(work, briefing, plan, Vec::new()).await
}

/// The same for a plan whose first steps code has `done` itself.
pub async fn run_after(
    work: &Work,
    briefing: &Briefing,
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
            let task = Task { work, briefing, step, position, alone, inputs };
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
    step: &'a Step,
    position: u8,
    alone: bool,
    inputs: Vec<(u8, StepResult)>,
}

impl Task<'_> {
    async fn run(self) -> anyhow::Result<StepResult> {
        let (work, path) = (self.work, format!("step/{}", self.position));
        let calls = || tools::records(&work.journal.entries(), &format!("{path}/"));
        if let Some(result) = work.journal.get::<StepResult>(&path)? {
            return Ok(StepResult { calls: calls()?, ..result });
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

    async fn attempt(&self, path: &str) -> anyhow::Result<StepResult> {
        let work = self.work;
        let inputs = || self.inputs.iter().map(|(_, input)| input);
        let trust = inputs().fold(Trust::stored(work.run.untrusted), |all, it| all.join(&it.trust));
        if inputs().any(|input| input.state() != StepState::Done) {
            let outcome = StepOutcome::Skipped;
            return Ok(StepResult { outcome, trust, handover: None, calls: Vec::new() });
        }
        work.note(Progress::step(StepChange::start(work.run.id, self.position.into()))).await;
        let (ending, handover) =
            match Team::of(work, &self.briefing.request).member(&self.step.agent) {
                Some(Member::Specialist(agent)) => (self.consult(path, agent, trust).await?, None),
                Some(Member::Delegate(agent)) => {
                    let task = format!(
                        "{}{}\n\nYour task:\n{}",
                        self.briefing.basics().trim_end(),
                        self.results(),
                        self.step.task
                    );
                    let (ending, handover) =
                        Box::pin(delegate::run(work, path, agent, task, &trust)).await?;
                    (ending, Some(handover))
                }
                None => (Ending { said: Err(Unanswered::NotAllowed), trust }, None),
            };
        let outcome = match ending.said {
            Ok(words) => StepOutcome::Said(prose::fit_to_send(&words)),
            Err(why) => StepOutcome::Failed(why),
        };
        Ok(StepResult { outcome, trust: ending.trust, handover, calls: Vec::new() })
    }

    async fn consult(
        &self,
        path: &str,
        specialist: Specialist<'_>,
        trust: Trust,
    ) -> anyhow::Result<Ending> {
        let mut worker = Box::pin(Worker::specialist(self.work, specialist, &trust)).await;
        if specialist.is_server() && worker.tools.is_empty() {
            return Ok(Ending { said: Err(Unanswered::Offline), trust });
        }
        if self.alone {
            // No composer follows, so these words are the reply.
            worker.prompt += &agents::voice(&self.work.agent);
        }
        let mut prompt = self.briefing.prompt() + &self.results();
        if self.step.task != self.briefing.request {
            let others = if self.alone { "" } else { " (other agents do the rest)" };
            prompt += &format!("\n\nYour task{others}:\n{}", self.step.task);
        }
        agents::converse(self.work, path, worker, prompt).await
    }

    fn results(&self) -> String {
        let result = |(position, input): &(u8, StepResult)| {
            format!("\n\nResult of step {position}:\n{}", input.report())
        };
        self.inputs.iter().map(result).collect()
    }
}
