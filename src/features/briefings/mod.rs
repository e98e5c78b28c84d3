//! Fixed plans, which need no planning call. Code reads their sources and says which one failed.

mod digest;
mod follow_up;
mod sources;

use crate::{
    base::Text,
    engine::{
        plan::{Answer, Assignment, Workflow},
        run::Work,
    },
};

/// What the classifier is told after the specialists. It may name one of these in their place.
pub fn roster() -> String {
    format!("Or, to run now: {}\n", Workflow::names())
}

/// `None` if the assignment is for no workflow.
pub async fn answer(work: &Work, assignment: &Assignment) -> anyhow::Result<Option<Answer>> {
    let briefing = &assignment.briefing;
    let named = assignment.specialist.as_deref().and_then(Workflow::named).map(Ok);
    let asked_for = || Workflow::asked_for(&briefing.request).filter(|_| !briefing.uses_skill());
    Ok(Some(match named.or_else(asked_for) {
        None => return Ok(None),
        Some(Ok(Workflow::MorningBriefing)) => digest::run(work, briefing, digest::MORNING).await?,
        Some(Ok(Workflow::DailySummary)) => digest::run(work, briefing, digest::EVENING).await?,
        Some(Ok(Workflow::EmailToReminders)) => follow_up::run(work, assignment).await?,
        Some(Err(unknown)) => Answer::failed(Text::trusted(unknown.to_string())),
    }))
}
