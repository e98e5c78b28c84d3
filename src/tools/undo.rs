//! Takes back what the thread's last request changed.

use std::sync::Arc;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{AnyTool, Call, Outcome, Proposal, Tool, calendar};
use crate::{
    actions::{ActionError, ActionResult, undo},
    domain::{Effect, Text},
    store::changes::{self, Change},
};

pub fn tools() -> Vec<Arc<dyn AnyTool>> {
    vec![Arc::new(Undo)]
}

pub struct Undo;

#[derive(Deserialize, JsonSchema)]
pub struct UndoArgs {
    /// The newest change to reverse. It pins an approval to what the person was asked about.
    pub change: i64,
}

#[async_trait]
impl Tool for Undo {
    const NAME: &str = "undo";
    const DESCRIPTION: &str = "Reverse the last change.";
    type Args = UndoArgs;

    async fn propose(&self, call: &Call<'_>, args: &UndoArgs) -> ActionResult<Proposal> {
        let changes = latest(call, args).await?;
        let reaches_others = changes.iter().any(calendar::undoing_reaches_others);
        let receipts = changes.into_iter().map(|change| change.receipt);
        let summary = Text::join([Text::trusted("Undo this:")].into_iter().chain(receipts), "\n");
        Ok(Proposal::new(if reaches_others { Effect::Reach } else { Effect::Change(1) }, summary))
    }

    async fn perform(&self, call: &mut Call<'_>, args: UndoArgs) -> ActionResult<Outcome> {
        let mut changes = latest(call, &args).await?;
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

async fn latest(call: &Call<'_>, args: &UndoArgs) -> ActionResult<Vec<Change>> {
    let changes = changes::latest(&mut *call.conn().await?, call.work.run.thread).await?;
    match changes.first() {
        Some(newest) if newest.id == args.change => Ok(changes),
        Some(_) => Err(ActionError::refused("Something else has changed since. Send undo again.")),
        None => Err(ActionError::refused("There is nothing to undo.")),
    }
}
