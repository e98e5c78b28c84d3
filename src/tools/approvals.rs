//! Asks the person about tool calls, and acts on their answer. Code words the question, and a
//! yes runs the stored arguments, so no model stands between what was approved and what is done.

use chrono::TimeDelta;
use serde_json::Value;

use super::{
    call::Call,
    gate::{self, Invocation},
    outcome::Outcome,
    record::CallStatus,
    remote,
    tool::Proposal,
    work::Work,
};
use crate::{
    actions::{ActionError, ActionResult, Scope},
    base::{Text, Trust},
    engine::{
        reply::{PartKind, Reply},
        tool::ApprovalText,
    },
    store::{Approval, approvals, messages},
};

const LIFETIME: TimeDelta = TimeDelta::days(1);
const CODES_TO_TRY: usize = 20;
/// Lower numbers are too often a year or a time of day in an ordinary text.
const CODES: std::ops::Range<u32> = 2400..10_000;
/// All that a phone would show as the start of a new line.
const LINE_BREAKS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

const WAITING: &str = "Not done yet. The person is being asked to approve it. Do not repeat the \
                       call or the question.";
const SPENT: &str = "That code is wrong, used or expired, so nothing was done.";
const UNCLEAR: &str = "I did nothing, as I can't tell whether that approves it. Send OK or NO \
                       with the code, and anything else in a text of its own.";

pub async fn ask(
    call: &mut Call<'_>,
    tool: &str,
    arguments: &Value,
    proposal: Proposal,
) -> ActionResult<Outcome> {
    let shown = question(&mut call.scope().await?, tool, arguments, proposal).await?;
    Ok(Outcome { shown, ..Outcome::read(WAITING, Trust::Trusted) })
}

/// Stores a call for the person's word, and returns the question to put to them. A call that is
/// waiting already keeps its code, and a run's changes share one.
pub async fn question(
    scope: &mut Scope<'_>,
    tool: &str,
    arguments: &Value,
    Proposal { effect, summary }: Proposal,
) -> ActionResult<Reply> {
    let (person, expires_at) = (scope.person.id, scope.now + LIFETIME);
    let approval = Approval {
        thread: scope.thread,
        tool: tool.into(),
        arguments: arguments.clone(),
        summary: summary.body,
        untrusted: scope.untrusted,
        quotes_untrusted: summary.untrusted,
        said_at: scope.said_at,
        batch_of: scope.run.filter(|_| effect.may_share_a_question()),
    };
    let code = match approvals::alike(scope.conn, person, &approval, scope.now).await? {
        Some(code) => code,
        None => {
            let code = code_for(scope, &approval).await?;
            approvals::insert(scope.conn, person, &code, &approval, expires_at).await?;
            code
        }
    };
    let batch = approvals::renew(scope.conn, person, &code, scope.now, expires_at).await?;
    Ok(PartKind::Approval(code).of(describe(&batch)))
}

async fn code_for(scope: &mut Scope<'_>, approval: &Approval) -> ActionResult<String> {
    if let Some(run) = approval.batch_of
        && let Some(code) = approvals::code_of_batch(scope.conn, run).await?
    {
        return Ok(code);
    }
    for _ in 0..CODES_TO_TRY {
        let code = rand::random_range(CODES).to_string();
        if !approvals::is_taken(scope.conn, scope.person.id, &code, scope.now - LIFETIME).await? {
            return Ok(code);
        }
    }
    Err(ActionError::refused("Too many approvals are waiting."))
}

fn describe(batch: &[Approval]) -> Text {
    if let [only] = batch {
        return summary(only);
    }
    let numbered = (1..).zip(batch).map(|(number, approval): (u32, _)| {
        Text::join([Text::trusted(format!("{number}.")), summary(approval)], " ")
    });
    let heading = Text::trusted(format!("all {} of these", batch.len()));
    Text::join([heading].into_iter().chain(numbered), "\n")
}

/// An untrusted step's lines after the first are set off. A mail's body could otherwise seem to
/// end its own question and open a harmless one, to which the real code would appear to belong.
fn summary(approval: &Approval) -> Text {
    let body = match approval.untrusted {
        true => approval.summary.trim_end().split(LINE_BREAKS).collect::<Vec<_>>().join("\n> "),
        false => approval.summary.clone(),
    };
    Text::marked(body, approval.untrusted || approval.quotes_untrusted)
}

/// Carries out a run whose request holds an approval code.
pub async fn settle(work: &Work) -> anyhow::Result<Reply> {
    let (mut tx, _) = work.begin().await?;
    let Some(decisions) = ApprovalText::read(&work.run.request).decisions else {
        // The code is still good, so no prompt may show it.
        messages::redact_text(&mut tx, work.run.id, "[an unclear answer with a code]").await?;
        tx.commit().await?;
        return Ok(PartKind::Notice.saying(UNCLEAR));
    };
    let (mut reply, mut approved) = (Reply::default(), Vec::new());
    for (code, is_approved) in decisions {
        match approvals::answer(&mut tx, &work.run, &code, is_approved).await? {
            batch if batch.is_empty() => reply.push(PartKind::Notice, Text::trusted(SPENT)),
            batch if is_approved => approved.extend(batch),
            _ => reply.push(PartKind::Notice, Text::trusted("Declined. That was not done.")),
        }
    }
    tx.commit().await?;

    for (position, approval) in approved.iter().enumerate() {
        let path = if position == 0 { "approved".into() } else { format!("approved/{position}") };
        // A refusal may quote the arguments, which carry the mark of the step that wrote them.
        reply = reply.and(carry_out(work, &path, approval).await?.marked(approval.untrusted));
    }
    Ok(reply)
}

async fn carry_out(work: &Work, path: &str, approval: &Approval) -> anyhow::Result<Reply> {
    let tool = match super::find(&approval.tool) {
        None => remote::find(&work.services.mcp, &approval.tool).await,
        built_in => built_in,
    };
    let Some(tool) = tool else {
        return Ok(PartKind::Notice.saying(match work.journal.entries().is_empty() {
            true => "That is no longer available, so nothing was done.",
            false => "I was interrupted and its server is gone, so that may or may not be done.",
        }));
    };
    let trust = Trust::stored(approval.untrusted);
    let mut call = Call::new(work, path, &trust);
    call.said_at = approval.said_at;
    let invocation = Invocation { tool: &*tool, args: &approval.arguments };
    let record = gate::invoke_approved(call, invocation, &approval.summary).await?;
    let lead = match record.verdict {
        CallStatus::Asked => "Things have changed since I asked, so this is not done yet.",
        _ => "",
    };
    Ok(PartKind::Notice.saying(lead).and(record.into_reply()))
}
