//! Takes back what the thread's last request changed.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    action::{ActionError, ActionResult},
    call::Call,
    changes::{self, Change},
    definition::{AnyTool, Proposal, Tool},
    outcome::Outcome,
    reversal::{self, Reversal},
};
use crate::{
    base::{Effect, RunKind, Text},
    engine::{reply::PartKind, run::Work},
    features::{calendar, memory},
};

pub fn tools() -> Vec<Arc<dyn AnyTool>> {
    vec![Arc::new(Undo)]
}

pub struct Undo;

/// It takes none, so no model can choose what is reversed, and a run undoes only once.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UndoArgs {}

impl Tool for Undo {
    const NAME: &str = "undo";
    const DESCRIPTION: &str = "Take back the last change of any kind, if the person asks to.";
    type Args = UndoArgs;

    async fn propose(&self, call: &Call<'_>, _: &UndoArgs) -> ActionResult<Proposal> {
        if call.work.run.kind == RunKind::Scheduled {
            return Err(ActionError::refused("A scheduled task cannot undo anything."));
        }
        let changes = latest(call).await?;
        for change in &changes {
            memory::hide_quoting(&mut *call.conn().await?, call.work.run.id, change).await?;
        }
        let reaches_others = changes.iter().any(calendar::undoing_reaches_others);
        let receipts = changes.into_iter().map(|change| change.receipt);
        let summary = Text::join([Text::trusted("Undo this:")].into_iter().chain(receipts), "\n");
        Ok(Proposal::new(if reaches_others { Effect::Reach } else { Effect::Change(1) }, summary))
    }

    async fn perform(&self, call: &mut Call<'_>, _: UndoArgs) -> ActionResult<Outcome> {
        let mut changes = latest(call).await?;
        let left = take_back_events(call.work, &mut changes).await?;
        let reversals: Vec<_> = changes.iter().map(Reversal::of).collect::<Result<_, _>>()?;
        let (mut scope, mut reversed) = (call.scope().await?, Vec::new());
        for (at, change) in changes.into_iter().enumerate() {
            let told = reversal::reverse(&mut scope, change).await?;
            if !reversals[at + 1..].iter().any(|next| reversals[at].is_overtaken_by(next)) {
                reversed.push(told);
            }
        }
        Ok(Outcome::receipt(Text::join(reversed, "\n")).showing(PartKind::Notice, left))
    }
}

/// Reverses in their calendars those of `changes` that were made in one. If a calendar fails, that
/// change and all older ones are taken out of `changes`, and the words returned name them.
async fn take_back_events(work: &Work, changes: &mut Vec<Change>) -> ActionResult<Text> {
    for at in 0..changes.len() {
        match calendar::take_back(work, &mut changes[at]).await {
            Err(ActionError::Refused(reason)) if at > 0 => {
                let not_undone = |change: Change| {
                    Text::join([Text::trusted("Not undone:"), change.receipt], " ")
                };
                let advice = Text::trusted(format!("{reason} Send undo again for the rest."));
                return Ok(Text::join(changes.drain(at..).map(not_undone).chain([advice]), "\n"));
            }
            taken_back => taken_back?,
        }
    }
    Ok(Text::default())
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
