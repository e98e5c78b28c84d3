//! Turns a request into an answer with the help of models: classify, plan, execute, compose.
//! Whatever the models do, it ends within the run's deadline, and says truthfully what was done.

mod answer;
mod assignment;
mod briefing;
mod caps;
mod classify;
pub mod compose;
mod delegate;
pub mod execute;
mod notices;
mod plan;
mod situation;
mod structured;
mod summary;
mod team;
mod workflow;

use self::team::Delegation;
use crate::{
    base::{RunKind, Text},
    engine::{
        agent::{StepOutcome, Unanswered},
        reply::PartKind,
        run::Work,
    },
    features::briefings,
};

pub use answer::Answer;
pub use assignment::Assignment;
pub use briefing::Briefing;
pub use classify::{Classified, classify};
pub use execute::StepResult;
pub use plan::{Plan, Step, fix};
pub use summary::summarise;
pub use team::Team;
pub use workflow::Workflow;

const DELEGATED_ONCE: &str =
    "Delegation was allowed for this request only. Send /subagents on to keep it on.";

pub async fn carry_out(work: &Work, assignment: &Assignment) -> anyhow::Result<Answer> {
    let briefing = &assignment.briefing;
    if let Some(name) = briefing.missing_skill() {
        let text = Text::trusted(format!("There is no skill {name}. /skills lists them."));
        return Ok(Answer::failed(text));
    }
    if let Some(answer) = Box::pin(briefings::answer(work, assignment)).await? {
        return Ok(answer);
    }
    let answer = plan_and_run(work, assignment).await?;
    let is_once = Team::of(work, &briefing.request).delegation == Delegation::Once;
    Ok(match is_once && !answer.reply.is_empty() {
        true => answer.with(PartKind::Notice, Text::trusted(DELEGATED_ONCE)),
        false => answer,
    })
}

async fn plan_and_run(work: &Work, assignment: &Assignment) -> anyhow::Result<Answer> {
    let plan = match plan::make(work, assignment).await? {
        Ok(plan) => plan,
        Err(Unanswered::OverBudget(reached)) if work.run.kind == RunKind::Scheduled => {
            return caps::stopped(work, reached).await;
        }
        Err(why) => return caps::explained(work, Answer::failure(why), [why]).await,
    };
    let results = execute::run(work, assignment, &plan).await?;
    Box::pin(conclude(work, assignment, &plan, &results)).await
}

pub async fn conclude(
    work: &Work,
    assignment: &Assignment,
    plan: &plan::Plan,
    results: &[execute::StepResult],
) -> anyhow::Result<Answer> {
    let answer = compose::answer(work, assignment, plan, results).await?;
    let failures = results.iter().filter_map(|result| match result.outcome {
        StepOutcome::Failed(why) => Some(why),
        _ => None,
    });
    caps::explained(work, answer, failures.collect::<Vec<_>>()).await
}
