//! The way of every tool call: replay it if it is journalled, else propose, decide, and perform
//! or ask. The call and its journal entry commit together.

use std::sync::{MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::timeout_at;

use super::{
    AnyTool, Call, Outcome, approvals, journal,
    policy::{self, Decision, Tally},
};
use crate::{
    actions::{ActionError, ActionResult},
    domain::{Effect, Text, Trust},
    store::journal::Entry,
};

/// How a tool call went.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    pub verdict: Verdict,
    pub outcome: Outcome,
    pub(super) used: Tally,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Read,
    Changed,
    /// It waits for the person's approval.
    Asked,
    /// Nothing happened, and the outcome's content says why.
    Refused,
}

impl Record {
    fn refusal(reason: String) -> Self {
        let outcome = Outcome::read(reason, Trust::Trusted);
        Self { verdict: Verdict::Refused, outcome, used: Tally::default() }
    }

    /// What to tell the person when no model is there to put it in words.
    pub fn into_answer(self) -> Text {
        if self.outcome.shown.body.is_empty() {
            Text::marked(self.outcome.content, self.outcome.mark.is_untrusted())
        } else {
            self.outcome.shown
        }
    }
}

/// The tool calls journalled under `prefix`, in the order made.
pub fn records(journal: &[Entry], prefix: &str) -> anyhow::Result<Vec<Record>> {
    journal
        .iter()
        .filter(|entry| entry.tool.is_some() && entry.path.starts_with(prefix))
        .map(journal::read)
        .collect()
}

pub async fn invoke(call: Call<'_>, tool: &dyn AnyTool, args: &Value) -> anyhow::Result<Record> {
    pass(call, tool, args, None).await
}

/// Invokes a call that the person has approved, which is the one way past the policy. If it would
/// no longer do what `summary` told them, they are asked again.
pub(super) async fn invoke_approved(
    call: Call<'_>,
    tool: &dyn AnyTool,
    args: &Value,
    summary: &str,
) -> anyhow::Result<Record> {
    pass(call, tool, args, Some(summary)).await
}

async fn pass(
    mut call: Call<'_>,
    tool: &dyn AnyTool,
    args: &Value,
    approved: Option<&str>,
) -> anyhow::Result<Record> {
    if let Some(record) = call.work.journal.get(call.path)? {
        return Ok(record);
    }
    call.work.save().await?;
    let mut effect = None;
    let record = match attempt(&mut call, tool, args, approved, &mut effect).await {
        Ok(record) => record,
        Err(ActionError::Refused(reason)) => {
            call.roll_back().await?;
            Record::refusal(reason)
        }
        Err(ActionError::Failed(error)) => return Err(error),
    };
    let entry = Entry {
        tool: Some(tool.name().into()),
        effect: effect.map(|effect| effect.name().into()),
        untrusted: call.trust.join(&record.outcome.mark).is_untrusted(),
        ..journal::entry(call.path, &record)?
    };
    call.work.journal.commit_entry(call.transaction().await?, entry).await?;
    Ok(record)
}

async fn attempt(
    call: &mut Call<'_>,
    tool: &dyn AnyTool,
    args: &Value,
    approved: Option<&str>,
    declared: &mut Option<Effect>,
) -> ActionResult<Record> {
    let deadline = call.work.deadline;
    let too_slow = |_| ActionError::refused("That took too long.");
    let proposal = timeout_at(deadline, tool.propose(call, args)).await.map_err(too_slow)??;
    let effect = declared.insert(proposal.effect);
    let (decision, used) = match approved {
        None => decide(call, effect),
        Some(summary) if summary == proposal.summary.body => (Decision::Allow, Tally::default()),
        Some(_) => (Decision::Ask, Tally::default()),
    };
    // An earlier attempt was allowed, and its effect may have happened. Asking now would hide it.
    let decision = if call.intent()?.is_some() { Decision::Allow } else { decision };
    let (verdict, outcome) = match decision {
        Decision::Allow if *effect == Effect::Read => {
            let reading = timeout_at(deadline, tool.perform(call, args));
            (Verdict::Read, reading.await.map_err(too_slow)?)
        }
        // A change is never cut short, as its outcome would then be unknown.
        Decision::Allow => (Verdict::Changed, tool.perform(call, args).await),
        Decision::Ask => {
            (Verdict::Asked, approvals::ask(call, tool.name(), args, proposal.summary).await)
        }
        Decision::Refuse(reason) => return Err(ActionError::refused(reason)),
    };
    let outcome = outcome.inspect_err(|_| tally(call).refund(used))?;
    Ok(Record { verdict, outcome, used })
}

/// Decides and counts under one lock, so that parallel steps share the run's allowances.
fn decide(call: &Call<'_>, effect: &Effect) -> (Decision, Tally) {
    let mut tally = tally(call);
    let (decision, uses) = policy::decide(effect, call.trust, call.mode, *tally);
    *tally = *tally + uses;
    (decision, uses)
}

fn tally<'a>(call: &Call<'a>) -> MutexGuard<'a, Tally> {
    call.work.tally.lock().unwrap_or_else(PoisonError::into_inner)
}
