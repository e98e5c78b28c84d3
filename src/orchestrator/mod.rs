//! Turns a request into an answer with the help of models: classify, plan, execute, compose.
//! Whatever the models do, it ends within the run's deadline, and says truthfully what was done.

mod briefing;
mod cancel;
mod caps;
mod claims;
mod classify;
mod compose;
mod delegate;
mod execute;
mod plan;
mod prose;
pub mod skills;
mod structured;
mod summary;
mod team;
mod workflows;

pub use briefing::Briefing;
pub use cancel::cancel;
pub use classify::{Classified, classify};
pub use compose::{Answer, gave_up};
use serde::{Deserialize, Serialize};
pub use summary::summarise;

use team::{Delegation, Team};

use crate::{
    agents::Unanswered,
    domain::{RunKind, Text},
    tools::Work,
};

const DELEGATED_ONCE: &str =
    "Delegation was allowed for this request only. Send /subagents on to keep it on.";

/// What a run set out with. It is journalled, so a resumed run sees the same clock and context.
#[derive(Serialize, Deserialize)]
pub struct Assignment {
    pub briefing: Briefing,
    /// The one specialist that is needed, if the classifier named it.
    pub specialist: Option<String>,
}

impl Assignment {
    pub const PATH: &str = "assignment";
}

pub async fn carry_out(work: &Work, assignment: &Assignment) -> anyhow::Result<Answer> {
    let briefing = &assignment.briefing;
    if let Some(name) = briefing.missing_skill() {
        let text = Text::trusted(format!("There is no skill {name}. /skills lists them."));
        return Ok(Answer::failed(text));
    }
    if let Some(answer) = Box::pin(workflows::answer(work, assignment)).await? {
        return Ok(answer);
    }
    let mut answer = plan_and_run(work, assignment).await?;
    let is_silent = answer.text.body.is_empty();
    if !is_silent && Team::of(work, &briefing.request).delegation == Delegation::Once {
        answer.text = Text::join([answer.text, Text::trusted(DELEGATED_ONCE)], "\n");
        answer.notices = format!("{}\n{DELEGATED_ONCE}", answer.notices);
    }
    Ok(answer)
}

async fn plan_and_run(work: &Work, assignment: &Assignment) -> anyhow::Result<Answer> {
    let plan = match plan::make(work, assignment).await? {
        Ok(plan) => plan,
        Err(Unanswered::OverBudget(reached)) if work.run.kind == RunKind::Scheduled => {
            return caps::stopped(work, reached).await;
        }
        Err(why) => return caps::explained(work, compose::failure(why), [why]).await,
    };
    let results = execute::run(work, &assignment.briefing, &plan).await?;
    Box::pin(conclude(work, &assignment.briefing, &plan, &results)).await
}

async fn conclude(
    work: &Work,
    briefing: &Briefing,
    plan: &plan::Plan,
    results: &[execute::StepResult],
) -> anyhow::Result<Answer> {
    let answer = compose::answer(work, briefing, plan, results).await?;
    let failures = results.iter().filter_map(|result| match result.outcome {
        execute::StepOutcome::Failed(why) => Some(why),
        _ => None,
    });
    caps::explained(work, answer, failures.collect::<Vec<_>>()).await
}
