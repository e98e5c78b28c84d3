//! Asks the person about a tool call, and acts on their answer. Code words the question, and a
//! yes runs the stored arguments, so no model stands between what was approved and what is done.

use std::borrow::Cow;

use chrono::TimeDelta;
use serde_json::Value;

use super::{Call, Outcome, Verdict, Work, gate};
use crate::{
    actions::{ActionError, ActionResult, Scope},
    domain::{Text, Trust, words},
    store::approvals::{self, Approval},
};

const LIFETIME: TimeDelta = TimeDelta::days(1);
const CODES_TO_TRY: usize = 20;
/// Opens the one line of a question that holds its code.
const CODE_LINE: &str = "Reply OK ";
/// All that a phone would show as the start of a new line.
const LINE_BREAKS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

/// A text such as "OK 4821" or "no 4821".
pub struct Answer {
    pub code: String,
    approved: bool,
}

impl Answer {
    pub fn parse(text: &str) -> Option<Self> {
        let joined = words(text).concat();
        let (word, code) = joined.split_at(joined.find(|c: char| c.is_ascii_digit())?);
        let approved = match word {
            "ok" | "okay" | "yes" => true,
            "no" => false,
            _ => return None,
        };
        let is_code = code.len() == 4 && code.bytes().all(|b| b.is_ascii_digit());
        (is_code && text.contains(code)).then(|| Self { code: code.into(), approved })
    }
}

pub(super) async fn ask(
    call: &mut Call<'_>,
    tool: &str,
    arguments: &Value,
    summary: Text,
) -> ActionResult<Outcome> {
    Ok(Outcome {
        content: "Not done yet. The person is being asked to approve it. Do not repeat the call \
                  or the question."
            .into(),
        mark: Trust::Trusted,
        shown: question(&mut call.scope().await?, tool, arguments, summary).await?,
    })
}

/// Stores a call for the person's word, and returns the question to put to them.
pub async fn question(
    scope: &mut Scope<'_>,
    tool: &str,
    arguments: &Value,
    summary: Text,
) -> ActionResult<Text> {
    let shown = if scope.untrusted { set_off(&summary.body) } else { summary.body.clone() };
    let approval = Approval {
        thread: scope.thread,
        tool: tool.into(),
        arguments: arguments.clone(),
        summary: summary.body,
        untrusted: scope.untrusted,
        said_at: scope.said_at,
    };
    let expires_at = scope.now + LIFETIME;
    for _ in 0..CODES_TO_TRY {
        let code = rand::random_range(1000..10_000).to_string();
        if approvals::insert(scope.conn, scope.person.id, &code, &approval, expires_at).await? {
            let question = format!("Needs your approval: {shown}\n{CODE_LINE}{code} or NO {code}");
            return Ok(Text::marked(question, summary.untrusted || scope.untrusted));
        }
    }
    Err(ActionError::refused("Too many approvals are waiting."))
}

/// Marks each line after the first. A mail's body could otherwise seem to end its own question and
/// open a harmless one, to which the real code would then appear to belong.
fn set_off(summary: &str) -> String {
    summary.trim_end().split(LINE_BREAKS).collect::<Vec<_>>().join("\n> ")
}

/// A past message for a model. One that knew a live code could put its own question above it.
pub(super) fn without_codes(message: &str) -> Cow<'_, str> {
    if !message.contains(CODE_LINE) {
        return message.into();
    }
    let lines = message.split('\n');
    let kept = lines.map(|line| if line.starts_with(CODE_LINE) { "[code hidden]" } else { line });
    kept.collect::<Vec<_>>().join("\n").into()
}

/// Carries out a run whose request is an [`Answer`].
pub async fn settle(work: &Work) -> anyhow::Result<Text> {
    let unknown = || Text::trusted("That code is wrong, used or expired, so nothing was done.");
    let Some(answer) = Answer::parse(&work.run.request) else { return Ok(unknown()) };
    let (mut tx, _) = work.begin().await?;
    let approval = approvals::answer(&mut tx, &work.run, &answer.code, answer.approved).await?;
    tx.commit().await?;

    let Some(approval) = approval else { return Ok(unknown()) };
    if !answer.approved {
        return Ok(Text::trusted("Declined. Nothing was done."));
    }
    let tool = match super::find(&approval.tool) {
        None => super::remote::find(&work.services.mcp, &approval.tool).await,
        built_in => built_in,
    };
    let Some(tool) = tool else {
        return Ok(Text::trusted(match work.journal.entries().is_empty() {
            true => "That is no longer available, so nothing was done.",
            false => "I was interrupted and its server is gone, so that may or may not be done.",
        }));
    };
    let trust = Trust::stored(approval.untrusted);
    let mut call = Call::new(work, "approved", &trust);
    call.said_at = approval.said_at;
    let record =
        gate::invoke_approved(call, &*tool, &approval.arguments, &approval.summary).await?;
    let lead = match record.verdict {
        Verdict::Asked => "Things have changed since I asked, so nothing was done yet.",
        _ => "",
    };
    let reply = Text::join([Text::trusted(lead), record.into_answer()], "\n");
    // A refusal may quote the arguments, which carry the mark of the step that wrote them.
    Ok(Text::marked(reply.body, reply.untrusted || approval.untrusted))
}
