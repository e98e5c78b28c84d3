//! Stores what was learned from one text, as one change with one receipt.

use schemars::JsonSchema;
use serde::Deserialize;

use super::heard::Heard;
use crate::{
    base::{Effect, Text},
    engine::tool::{ActionError, ActionResult, Call, Outcome, Proposal, Tool},
    features::memory::{actions, forgetting::FactsLearned},
};

/// Only code calls it.
pub struct LearnFacts;

#[derive(Deserialize, JsonSchema)]
pub struct LearnArgs {
    facts: Vec<Heard>,
}

impl Tool for LearnFacts {
    const NAME: &str = "learn_facts";
    const DESCRIPTION: &str = "Store the lasting facts that a text told in passing.";
    type Args = LearnArgs;

    async fn propose(&self, call: &Call<'_>, args: &LearnArgs) -> ActionResult<Proposal> {
        let (run, mut summary) = (&call.work.run, Vec::new());
        for Heard { text, replaces } in &args.facts {
            let mut old = None;
            if let Some(id) = *replaces {
                let mut conn = call.conn().await?;
                old = Some(actions::find(&mut conn, run.person, run.thread, id.into()).await?);
            }
            summary.push(actions::proposal(text, old.as_ref()));
        }
        Ok(Proposal::new(Effect::Steer, Text::join(summary, "\n")))
    }

    async fn perform(&self, call: &mut Call<'_>, args: LearnArgs) -> ActionResult<Outcome> {
        let (mut scope, mut all) = (call.scope().await?, Vec::new());
        for Heard { text, replaces } in args.facts {
            match actions::keep(&mut scope, &text, replaces.map(Into::into)).await {
                Ok(kept) if kept.is_news() => all.push(kept),
                Err(ActionError::Failed(error)) => return Err(error.into()),
                // It is known, or no longer fits. The others still stand.
                Ok(_) | Err(ActionError::Refused(_) | ActionError::Told(_)) => {}
            }
        }
        if all.is_empty() {
            return Err(ActionError::refused(phrase!(memory_nothing_more)));
        }
        let changes = FactsLearned(all.iter().map(actions::Kept::change).collect());
        Ok(Outcome::receipt(scope.record(actions::receipt(&all), changes).await?))
    }
}
