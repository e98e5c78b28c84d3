//! Asks the person to approve tool calls. Code writes the question, never a model.

use chrono::TimeDelta;
use serde_json::Value;

use super::{
    action::{ActionError, ActionResult},
    approvals::{self, Approval},
    call::Call,
    definition::Proposal,
    outcome::Outcome,
    scope::Scope,
};
use crate::{
    base::{Text, Trust},
    engine::reply::{PartKind, Reply},
};

const LIFETIME: TimeDelta = TimeDelta::days(1);
const CODES_TO_TRY: usize = 20;
/// Lower numbers are too often a year or a time of day in an ordinary text.
const CODES: std::ops::Range<u32> = 2400..10_000;
/// All that a phone would show as the start of a new line.
const LINE_BREAKS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

const WAITING: &str = "Not done yet. The person is being asked to approve it. Do not repeat the \
                       call or the question.";
pub async fn ask(
    call: &mut Call<'_>,
    tool: &str,
    arguments: &Value,
    proposal: Proposal,
) -> ActionResult<Outcome> {
    let shown = question(&mut call.scope().await?, tool, arguments, proposal).await?;
    Ok(Outcome { shown, ..Outcome::read(WAITING, Trust::Trusted) })
}

/// Stores a call for approval, and returns the question to ask. A call that is already waiting
/// keeps its code, and a run's changes share one.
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

/// Sets off an untrusted summary's lines after the first. Otherwise a mail's body could fake a
/// second, harmless question that the real code would seem to belong to.
fn summary(approval: &Approval) -> Text {
    let body = match approval.untrusted {
        true => approval.summary.trim_end().split(LINE_BREAKS).collect::<Vec<_>>().join("\n> "),
        false => approval.summary.clone(),
    };
    Text::marked(body, approval.untrusted || approval.quotes_untrusted)
}
