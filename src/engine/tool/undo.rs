//! Takes back what the thread's last request changed.

use anyhow::ensure;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    action::{ActionError, ActionResult},
    call::Call,
    changes::{self, Change, IMPOSSIBLE},
    definition::{Proposal, Tool},
    outcome::Outcome,
    reversal::{AnyReversal, Undone},
};
use crate::{
    base::{self, Effect, RunKind, Text},
    engine::{
        command::{AnyShortcut, Meaning, Sent, Shortcut, ShortcutAction, Typed},
        reply::PartKind,
        run::Work,
    },
};

#[derive(Debug)]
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
            return Err(ActionError::refused(phrase!(undo_not_in_task)));
        }
        let (changes, mut reaches_others) = (latest(call).await?, false);
        for change in &changes {
            if let Some(reversal) = reversal_of(call.work, change)? {
                reversal.before_quoting(call.work).await?;
                reaches_others |= reversal.reaches_others();
            }
        }
        let receipts = changes.into_iter().map(|change| change.receipt);
        let summary =
            Text::join([Text::trusted(phrase!(undo_proposal))].into_iter().chain(receipts), "\n");
        Ok(Proposal::new(if reaches_others { Effect::Reach } else { Effect::Change(1) }, summary))
    }

    async fn perform(&self, call: &mut Call<'_>, _: UndoArgs) -> ActionResult<Outcome> {
        let (work, mut changes) = (call.work, latest(call).await?);
        let left = reverse_outside(work, &mut changes).await?;
        let (mut scope, mut reversed) = (call.scope().await?, Vec::new());
        for (at, change) in changes.iter().enumerate() {
            changes::mark_undone(scope.conn, change.id).await?;
            let Some(reversal) = reversal_of(work, change)? else {
                reversed.push(told(change, Undone::TooLate));
                continue;
            };
            let is_overtaken = changes[at + 1..].iter().any(|next| reversal.is_overtaken_by(next));
            let undone = reversal.reverse(&mut scope).await?;
            reversed.extend((!is_overtaken).then(|| told(change, undone)));
        }
        Ok(Outcome::receipt(Text::join(reversed, "\n")).showing(PartKind::Notice, left))
    }
}

/// `None` for a change that cannot be undone.
fn reversal_of(work: &Work, change: &Change) -> anyhow::Result<Option<Box<dyn AnyReversal>>> {
    let found = work.services.abilities().undo.iter().find_map(|handler| handler.read(change));
    ensure!(found.is_some() || change.reversal == IMPOSSIBLE, "cannot read a stored reversal");
    Ok(found)
}

/// Whether `change` was made in passing, beside what the person asked for.
pub fn is_aside(work: &Work, change: &Change) -> bool {
    matches!(reversal_of(work, change), Ok(Some(reversal)) if reversal.is_aside())
}

fn told(change: &Change, undone: Undone) -> Text {
    let receipt = &change.receipt;
    let undone_as_before = || receipt.clone().map(|receipt| phrase!(undo_done, receipt));
    match undone {
        Undone::Now(now) if !now.body.is_empty() => now.map(|now| phrase!(undo_done_now, now)),
        Undone::AsBefore | Undone::Now(_) => undone_as_before(),
        Undone::Adding(more) => Text::join([undone_as_before(), more], "\n"),
        Undone::Overtaken(why) => Text::join([Text::trusted(phrase!(undo_overtaken)), why], " "),
        Undone::TooLate => receipt.clone().map(|receipt| phrase!(undo_too_late, receipt)),
    }
}

/// Reverses in outside services those of `changes` that were made in one. If a service fails, that
/// change and all older ones are taken out of `changes`, and the words returned name them.
async fn reverse_outside(work: &Work, changes: &mut Vec<Change>) -> ActionResult<Text> {
    for at in 0..changes.len() {
        let Some(reversal) = reversal_of(work, &changes[at])? else { continue };
        match reversal.reverse_outside(work).await {
            Err(ActionError::Refused(reason)) if at > 0 => {
                let not_undone =
                    |change: Change| change.receipt.map(|receipt| phrase!(undo_not_done, receipt));
                let advice = Text::trusted(phrase!(undo_the_rest, reason));
                return Ok(Text::join(changes.drain(at..).map(not_undone).chain([advice]), "\n"));
            }
            outcome => {
                if let Some(obstacle) = outcome? {
                    changes[at].reversal = IMPOSSIBLE.into();
                    changes[at].receipt.body += base::Words::from("\n") + obstacle;
                }
            }
        }
    }
    Ok(Text::default())
}

/// The changes of the previous request. Refuses if the newest is no longer the one that the policy
/// judged.
async fn latest(call: &Call<'_>) -> ActionResult<Vec<Change>> {
    let run = &call.work.run;
    let changes = changes::latest(&mut *call.conn().await?, run.thread, run.id).await?;
    let Some(newest) = changes.first().map(|change| change.id) else {
        return Err(ActionError::refused(phrase!(undo_nothing)));
    };
    match call.plan(async { Ok(newest) }).await? == newest {
        true => Ok(changes),
        false => Err(ActionError::refused(phrase!(undo_changed_since))),
    }
}

pub fn recognise(words: Typed, _: Sent) -> Option<Box<dyn AnyShortcut>> {
    let request = words.skip("oops|no|wait");
    let is_undo = request.is("take that back|revert that")
        || request.after("undo").is_some_and(|rest| {
            rest.skip("that|it|this|last|the last|my last").skip("one|change").is_empty()
        });
    (is_undo && !words.is_question()).then(|| Box::new(Undo) as _)
}

impl Shortcut for Undo {
    fn meaning(&self) -> Meaning {
        Meaning::RefersBack
    }

    async fn resolve(&self, _: &Work) -> anyhow::Result<Option<ShortcutAction>> {
        Ok(Some(ShortcutAction::Call(&Undo, json!({}))))
    }
}
