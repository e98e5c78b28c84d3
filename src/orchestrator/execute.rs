//! Runs each step as soon as the steps that it depends on have finished. A failure skips its
//! dependants and no others.

use futures::{StreamExt, stream::FuturesUnordered};
use serde::{Deserialize, Serialize};

use super::{
    Briefing,
    plan::{Plan, Step},
    prose,
};
use crate::{
    agents::{self, Unanswered},
    domain::{Text, Trust},
    store::steps::{self, StepState},
    tools::{self, Record, Work},
};

#[derive(Clone, Serialize, Deserialize)]
pub struct StepResult {
    pub outcome: StepOutcome,
    pub trust: Trust,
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
        let mut lines: Vec<_> = shown.map(|outcome| outcome.content.as_str()).collect();
        lines.push(match &self.outcome {
            StepOutcome::Said(words) => words,
            StepOutcome::Failed(_) | StepOutcome::Skipped => {
                "This step failed. Its result is unknown."
            }
        });
        lines.join("\n")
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
    let mut results: Vec<Option<StepResult>> = vec![None; plan.steps.len()];
    let mut waiting: Vec<(u8, &Step)> = (0..).zip(&plan.steps).collect();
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
            running.push(async move { (position, task.run().await) });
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
        let (outcome, trust) = self.attempt(&path).await?;
        let result = StepResult { outcome, trust, calls: calls()? };

        let (mut tx, _) = work.begin().await?;
        let report = Text::marked(result.report(), result.trust.is_untrusted());
        steps::end(&mut tx, work.run.id, self.position.into(), result.state(), &report).await?;
        work.journal.commit(tx, &path, &result).await?;
        Ok(result)
    }

    async fn attempt(&self, path: &str) -> anyhow::Result<(StepOutcome, Trust)> {
        let work = self.work;
        let inputs = || self.inputs.iter().map(|(_, input)| input);
        let trust = inputs().fold(Trust::stored(work.run.untrusted), |all, it| all.join(&it.trust));
        let ready = inputs().all(|input| input.state() == StepState::Done);
        let Some(agent) = agents::specialist(&self.step.agent).filter(|_| ready) else {
            return Ok((StepOutcome::Skipped, trust));
        };
        steps::start(&mut *work.services.conn().await?, work.run.id, self.position.into()).await?;
        let ending = agents::converse(work, path, agent, self.prompt(), trust).await?;
        let outcome = match ending.said {
            Ok(words) => StepOutcome::Said(prose::fit_to_send(&words)),
            Err(why) => StepOutcome::Failed(why),
        };
        Ok((outcome, ending.trust))
    }

    fn prompt(&self) -> String {
        let mut prompt = self.briefing.prompt();
        for (position, input) in &self.inputs {
            prompt += &format!("\n\nResult of step {position}:\n{}", input.report());
        }
        if self.step.task != self.briefing.request {
            let others = if self.alone { "" } else { " (other agents do the rest)" };
            prompt += &format!("\n\nYour task{others}:\n{}", self.step.task);
        }
        prompt
    }
}
