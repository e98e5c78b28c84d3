//! Acts on the person's answer to a request for approval. A yes runs the stored arguments, so no
//! model stands between what was approved and what is done.

use super::{
    approval_text::ApprovalText,
    approvals::{self, Approval},
    call::Call,
    gate::{self, Invocation},
    record::CallStatus,
    remote::{self, Offer},
};
use crate::{
    base::{Text, Trust, Words},
    engine::{
        conversation::messages,
        reply::{PartKind, Reply},
        run::{INVITATION, JournalPath, Work},
    },
};

const PATH: JournalPath = JournalPath::named("approved");

/// Carries out a run whose request holds an approval code.
pub async fn settle(work: &Work) -> anyhow::Result<Reply> {
    let (mut tx, _) = work.begin().await?;
    let Some(decisions) = ApprovalText::read(&work.run.request).decisions else {
        // The code is still good, so no prompt may show it.
        messages::redact_text(&mut tx, work.run.id, "[an unclear answer with a code]").await?;
        tx.commit().await?;
        return Ok(PartKind::Notice.saying(phrase!(approval_unclear)));
    };
    let (mut reply, mut approved) = (Reply::default(), Vec::new());
    for (code, is_approved) in decisions {
        match approvals::answer(&mut tx, &work.run, &code, is_approved).await? {
            batch if batch.is_empty() => {
                reply.push(PartKind::Notice, Text::trusted(phrase!(approval_spent)))
            }
            batch if is_approved => approved.extend(batch),
            _ => reply.push(PartKind::Notice, Text::trusted(phrase!(approval_declined))),
        }
    }
    tx.commit().await?;

    for (position, approval) in approved.iter().enumerate() {
        let path = if position == 0 { PATH } else { PATH.child(position) };
        // A refusal may quote the arguments, which carry the mark of the step that wrote them.
        reply = reply.and(carry_out(work, &path, approval).await?.marked(approval.untrusted));
    }
    Ok(reply)
}

async fn carry_out(work: &Work, path: &JournalPath, approval: &Approval) -> anyhow::Result<Reply> {
    let is_untried = work.journal.entries().iter().all(|entry| entry.path == INVITATION);
    let offer = match work.services.abilities().tool(&approval.tool) {
        Some(built_in) => Offer::Ready(built_in),
        None => Box::pin(remote::find(work, &approval.tool)).await?,
    };
    let tool = match offer {
        Offer::Ready(tool) => tool,
        _ if !is_untried => return Ok(PartKind::Notice.saying(phrase!(approval_server_gone))),
        Offer::Invited => return Ok(Reply::default()),
        Offer::Unavailable => return Ok(PartKind::Notice.saying(phrase!(approval_tool_gone))),
    };
    let trust = Trust::stored(approval.untrusted);
    let mut call = Call::new(work, path, &trust);
    call.said_at = approval.said_at;
    let invocation = Invocation { tool: &*tool, args: &approval.arguments };
    let record = gate::invoke_approved(call, invocation, &approval.summary).await?;
    let lead = match record.status {
        CallStatus::Asked => phrase!(approval_outdated),
        _ => Words::default(),
    };
    Ok(PartKind::Notice.saying(lead).and(record.into_reply()))
}
