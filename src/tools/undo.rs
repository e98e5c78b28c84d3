//! Takes back what the thread's last request changed.

use std::sync::Arc;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{AnyTool, Call, Outcome, Proposal, Tool, Work, calendar};
use crate::{
    actions::{ActionError, ActionResult, undo},
    domain::{Effect, RunKind, Text},
    store::changes::{self, Change},
};

pub fn tools() -> Vec<Arc<dyn AnyTool>> {
    vec![Arc::new(Undo)]
}

pub struct Undo;

/// It takes none, so no model can choose what is reversed.
#[derive(Deserialize, JsonSchema)]
pub struct UndoArgs {}

#[async_trait]
impl Tool for Undo {
    const NAME: &str = "undo";
    const DESCRIPTION: &str = "Take back the last change of any kind, if the person asks to.";
    type Args = UndoArgs;

    async fn propose(&self, call: &Call<'_>, _: &UndoArgs) -> ActionResult<Proposal> {
        if call.work.run.kind == RunKind::Scheduled {
            return Err(ActionError::refused("A scheduled task cannot undo anything."));
        }
        if has_undone(call.work) {
            return Err(ActionError::refused("One request undoes once. They can send undo again."));
        }
        let changes = latest(call).await?;
        let reaches_others = changes.iter().any(calendar::undoing_reaches_others);
        let receipts = changes.into_iter().map(|change| change.receipt);
        let summary = Text::join([Text::trusted("Undo this:")].into_iter().chain(receipts), "\n");
        Ok(Proposal::new(if reaches_others { Effect::Reach } else { Effect::Change(1) }, summary))
    }

    async fn perform(&self, call: &mut Call<'_>, _: UndoArgs) -> ActionResult<Outcome> {
        let mut changes = latest(call).await?;
        for change in &mut changes {
            calendar::take_back(call.work, change).await?;
        }
        let mut scope = call.scope().await?;
        let mut reversed = Vec::new();
        for change in changes {
            reversed.push(undo::reverse(&mut scope, change).await?);
        }
        Ok(Outcome::receipt(Text::join(reversed, "\n")))
    }
}

/// A model that repeats its call would otherwise work back through change after change.
fn has_undone(work: &Work) -> bool {
    let name = Some(<Undo as Tool>::NAME);
    work.journal.entries().iter().any(|it| it.tool.as_deref() == name && it.effect.is_some())
}

/// What the last request before this one changed. It stays what the policy judged, and the gate
/// asks again if it is no longer what the person approved.
async fn latest(call: &Call<'_>) -> ActionResult<Vec<Change>> {
    let run = &call.work.run;
    let changes = changes::latest(&mut *call.conn().await?, run.thread, run.id).await?;
    let Some(newest) = changes.first().map(|change| change.id) else {
        return Err(ActionError::refused("There is nothing to undo."));
    };
    match call.plan(async { Ok(newest) }).await? == newest {
        true => Ok(changes),
        false => Err(ActionError::refused("Something else has changed since. Send undo again.")),
    }
}
