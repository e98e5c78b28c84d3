//! A step that `general` hands to another primary agent. If that one fails, `general` takes over.

use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::{
    base::Trust,
    engine::{
        agent::{self, Ending, Intent, StepOutcome, Unanswered, Worker},
        library::AgentFile,
        run::{JournalPath, Progress, Work},
        tool::{self, CallStatus, Permits},
    },
};

/// How handing a step over went.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Handover {
    Answered,
    /// The delegate failed for this reason, and the step's outcome is `general`'s own.
    TakenBack(Unanswered),
}

/// `task` is all that the delegate is told.
pub async fn run(
    work: &Work,
    path: &JournalPath,
    delegate: &AgentFile,
    task: String,
    trust: &Trust,
    intent: Intent,
) -> anyhow::Result<(Ending, Handover)> {
    // Journalled, so that a resumed run does not give the task to both agents.
    let failed = path.child("taken-back");
    let (why, trust) = match work.journal.get(&failed)? {
        Some(failure) => failure,
        None => {
            let mut worker = Worker::primary(work, delegate, trust, intent);
            // The other half of the time is kept for taking over.
            worker.deadline -= work.deadline.saturating_duration_since(Instant::now()) / 2;
            let ending = agent::converse(work, path, worker, task.clone()).await?;
            let calls = tool::records(&work.journal.entries(), Some(path))?;
            let is_told = calls.iter().any(|call| !call.outcome.shown.is_empty());
            let why = match &ending.outcome {
                StepOutcome::Said(words) if words.is_empty() && !is_told => Unanswered::Unusable,
                StepOutcome::Failed(why) => *why,
                _ => return Ok((ending, Handover::Answered)),
            };
            work.note(Progress::entry(&failed, &(why, &ending.trust))?).await;
            (why, ending.trust)
        }
    };
    Ok((take_over(work, path, task, &trust, intent).await?, Handover::TakenBack(why)))
}

async fn take_over(
    work: &Work,
    path: &JournalPath,
    mut task: String,
    trust: &Trust,
    intent: Intent,
) -> anyhow::Result<Ending> {
    let mut worker = Worker::primary(work, &work.agent, trust, intent);
    let mut done = tool::records(&work.journal.entries(), Some(&path.turns()))?;
    done.retain(|call| matches!(call.status, CallStatus::Changed | CallStatus::Asked));
    if !done.is_empty() {
        // Code cannot tell a second change from a repeat of the first, so it allows none.
        (worker.mode.permits, worker.intent) = (Permits::NONE, Intent::NoChange);
        task += "\n\nAnother agent began this and broke off. Change nothing more. It had done:";
        task.extend(done.iter().map(|call| format!("\n{}", call.outcome.content)));
    }
    agent::converse(work, &path.child("self"), worker, task).await
}
