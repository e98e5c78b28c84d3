//! Turns a request into an answer with the help of models: classify, plan, execute, compose.
//! Whatever the models do, it ends within the run's deadline, and says truthfully what was done.

mod briefing;
mod claims;
mod classify;
mod compose;
mod execute;
mod plan;
mod prose;
mod structured;
mod summary;

pub use briefing::Briefing;
pub use classify::{Classified, classify};
pub use compose::{Answer, gave_up};
use serde::{Deserialize, Serialize};
pub use summary::summarise;

use crate::tools::Work;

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
    let plan = match plan::make(work, assignment).await? {
        Ok(plan) => plan,
        Err(why) => return Ok(compose::failure(why)),
    };
    let results = execute::run(work, &assignment.briefing, &plan).await?;
    compose::answer(work, &assignment.briefing, &plan, &results).await
}
