//! The way of every tool call: replay it if it is journalled, else propose, decide, and perform
//! or ask. The call and its journal entry commit together, and a run makes each change once.

use parking_lot::MutexGuard;

use serde_json::Value;
use sha2::{Digest, Sha256};
use tokio::time::timeout_at;

use super::{
    action::{ActionError, ActionResult},
    asking,
    call::Call,
    definition::AnyTool,
    outcome::Outcome,
    policy::{self, Decision, Tally},
    record::{self, CallStatus, Record},
};
use crate::{
    base::{Effect, Text, Trust},
    connectors::patient_until,
    engine::{
        reply::PartKind,
        run::{JournalEntry, journal},
    },
};

const REPEATED: &str = "You made this very call before, so it was not made again. Its result was:";

/// A tool, and the arguments to call it with.
#[derive(Clone, Copy)]
pub struct Invocation<'a> {
    pub tool: &'a dyn AnyTool,
    pub args: &'a Value,
}

/// By whose authority a call may go ahead.
#[derive(Clone, Copy)]
enum Authority<'a> {
    /// The policy decides, knowing the calls that are to follow in the same turn.
    Policy { following: &'a [Invocation<'a>] },
    /// The person approved this summary.
    Approved(&'a str),
}

/// `following` are the calls that come after this one in the same turn. They are counted now, so
/// that a batch which is too large asks before any of it is done.
pub async fn invoke(
    call: Call<'_>,
    invocation: Invocation<'_>,
    following: &[Invocation<'_>],
) -> anyhow::Result<Record> {
    pass(call, invocation, Authority::Policy { following }).await
}

/// Invokes a call that the person has approved, which is the one way past the policy. If it would
/// no longer do what `summary` told them, they are asked again.
pub(super) async fn invoke_approved(
    call: Call<'_>,
    invocation: Invocation<'_>,
    summary: &str,
) -> anyhow::Result<Record> {
    pass(call, invocation, Authority::Approved(summary)).await
}

async fn pass(
    mut call: Call<'_>,
    invocation: Invocation<'_>,
    authority: Authority<'_>,
) -> anyhow::Result<Record> {
    let work = call.work;
    let fingerprint = invocation.fingerprint();
    if let Some(mut record) = work.journal.get::<Record>(call.path)? {
        // Fill in a missing fingerprint, so that a repeat of this call is still detected.
        if record.fingerprint.is_none() && fingerprint.is_some() {
            record.fingerprint = fingerprint;
            work.journal.reread_as(call.path, &record)?;
        }
        return Ok(record);
    }
    work.save().await?;
    let _alone = match &fingerprint {
        Some(fingerprint) => Some(work.lock_call(fingerprint).await),
        None => None,
    };

    let mut effect = None;
    let attempted = match earlier_result(&call, fingerprint.as_deref())? {
        Some(outcome) => Ok((CallStatus::Repeated, outcome, Tally::default())),
        None => attempt(&mut call, invocation, authority, &mut effect).await,
    };
    let mut refusal = None;
    let (status, outcome, used) = match attempted {
        Ok(attempted) => attempted,
        Err(ActionError::Refused(reason)) => {
            call.roll_back().await?;
            refusal = (!reason.is_verbatim()).then(|| reason.clone());
            (CallStatus::Refused, Outcome::read(reason, Trust::Trusted), Tally::default())
        }
        Err(ActionError::Told(reason)) => {
            call.roll_back().await?;
            let told = Outcome::read(format!("{reason} The person is told so."), Trust::Trusted);
            (
                CallStatus::Refused,
                told.showing(PartKind::Notice, Text::trusted(reason)),
                Tally::default(),
            )
        }
        Err(ActionError::Failed(error)) => return Err(error),
    };
    let record = Record { status, outcome, used, fingerprint, refusal };
    let entry = JournalEntry {
        tool: Some(invocation.tool.name().into()),
        effect: effect.map(|effect| effect.name().into()),
        untrusted: call.trust.join(&record.outcome.mark).is_untrusted(),
        ..journal::entry(call.path, &record)?
    };
    work.journal.commit_entry(call.transaction().await?, entry).await?;
    Ok(record)
}

/// What to tell a model that repeats a change.
fn earlier_result(call: &Call<'_>, fingerprint: Option<&str>) -> anyhow::Result<Option<Outcome>> {
    let Some(fingerprint) = fingerprint else { return Ok(None) };
    let calls = call.work.calls()?;
    Ok(record::already_made(&calls, fingerprint).map(|Record { outcome, .. }| {
        // The earlier call may be another step's, which was shown more than this one may see.
        let result = match outcome.shown.render().untrusted && *call.trust != Trust::Untrusted {
            true => "(withheld)",
            false => &outcome.content,
        };
        Outcome::read(format!("{REPEATED} {result}"), outcome.mark.clone())
    }))
}

async fn attempt(
    call: &mut Call<'_>,
    Invocation { tool, args }: Invocation<'_>,
    authority: Authority<'_>,
    declared: &mut Option<Effect>,
) -> ActionResult<(CallStatus, Outcome, Tally)> {
    let deadline = call.work.deadline;
    let too_slow = |_| ActionError::refused(phrase!(call_too_slow));
    let proposing = patient_until(deadline, tool.propose(call, args));
    let proposal = timeout_at(deadline, proposing).await.map_err(too_slow)??;
    let effect = declared.insert(proposal.effect.clone());
    let (decision, used) = match authority {
        Authority::Policy { following } => {
            let ahead = match effect.changes() > 0 && tally(call).has_changes_left() {
                true => changes_ahead(call, Invocation { tool, args }, following).await?,
                false => 0,
            };
            decide(call, effect, ahead)
        }
        Authority::Approved(summary) if summary == proposal.summary.body.as_str() => {
            (Decision::Allow, Tally::default())
        }
        Authority::Approved(_) => (Decision::Ask, Tally::default()),
    };
    // An earlier attempt was allowed, and its effect may have happened. Asking now would hide it.
    let decision = if call.intent()?.is_some() { Decision::Allow } else { decision };
    let (status, outcome) = match decision {
        Decision::Allow if effect.only_looks() => {
            let reading = timeout_at(deadline, patient_until(deadline, tool.perform(call, args)));
            (CallStatus::Read, reading.await.map_err(too_slow)?)
        }
        // A change is never cut short, as its outcome would then be unknown.
        Decision::Allow => {
            (CallStatus::Changed, patient_until(deadline, tool.perform(call, args)).await)
        }
        Decision::Ask => (CallStatus::Asked, asking::ask(call, tool.name(), args, proposal).await),
        Decision::Refuse(reason) => return Err(ActionError::refused(reason)),
    };
    let mut outcome = outcome.inspect_err(|_| tally(call).refund(used))?;
    outcome.tell_receipts(call.trust);
    Ok((status, outcome, used))
}

/// How many things the calls that follow `first` would change.
async fn changes_ahead(
    call: &Call<'_>,
    first: Invocation<'_>,
    following: &[Invocation<'_>],
) -> ActionResult<u32> {
    let path = call.path.child("ahead");
    let (mut counted, mut changes) = (vec![None, first.fingerprint()], 0_u32);
    for next in following {
        let fingerprint = next.fingerprint();
        if counted.contains(&fingerprint) {
            continue;
        }
        counted.push(fingerprint);
        let probe = Call::new(call.work, &path, call.trust);
        match timeout_at(call.work.deadline, next.tool.propose(&probe, next.args)).await {
            Ok(Ok(proposal)) => changes = changes.saturating_add(proposal.effect.changes()),
            Ok(Err(ActionError::Failed(error))) => return Err(error.into()),
            Ok(Err(_)) | Err(_) => {}
        }
    }
    Ok(changes)
}

/// Decides and counts under one lock, so that parallel steps share the run's allowances.
fn decide(call: &Call<'_>, effect: &Effect, ahead: u32) -> (Decision, Tally) {
    let mut tally = tally(call);
    let (decision, uses) = policy::decide(effect, call.trust, call.mode, *tally, ahead);
    *tally = *tally + uses;
    (decision, uses)
}

fn tally<'a>(call: &Call<'a>) -> MutexGuard<'a, Tally> {
    call.work.tally.lock()
}

impl Invocation<'_> {
    /// `None` for a tool that only reads. The order of the arguments does not count, nor does one
    /// that is empty.
    fn fingerprint(self) -> Option<String> {
        if self.tool.only_reads() {
            return None;
        }
        let mut args = self.args.clone();
        if let Value::Object(fields) = &mut args {
            fields.retain(|_, value| !value.is_null() && *value != "");
        }
        args.sort_all_objects();
        Some(hex::encode(&Sha256::digest(format!("{} {args}", self.tool.name()))[..16]))
    }
}
