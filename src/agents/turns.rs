//! The one agent loop. It is bounded in turns, calls, tokens and time, runs only whole calls to
//! the agent's own tools, and hands every mistake back to the model to correct.

use std::sync::Arc;

use serde_json::Value;

use super::{Unanswered, Worker, meter::ask_by};
use crate::{
    domain::{Trust, without_nul},
    llm::{Message, Stop, ToolCall, ToolResult},
    tools::{self, Call, ReadStored, Tool, Verdict, Work, attachments::Viewer},
};

const MOST_TURNS: usize = 8;
const MOST_CALLS: usize = 40;
const MOST_TOKENS: u64 = 250_000;

const CUT_OFF: &str = "Your last reply was cut off or malformed, and none of it was used. \
                       Try once more, and keep it shorter.";

pub struct Ending {
    /// The agent's last words.
    pub said: Result<String, Unanswered>,
    /// The mark of all that it has read.
    pub trust: Trust,
}

/// Lets `worker` work on `input` until it has an answer. Its entries are journalled under `path`.
pub async fn converse(
    work: &Work,
    path: &str,
    worker: Worker,
    input: String,
) -> anyhow::Result<Ending> {
    let mut conversation = Conversation { work, worker };
    let said = conversation.run(path, input).await?;
    Ok(Ending { said, trust: conversation.worker.trust })
}

struct Conversation<'a> {
    work: &'a Work,
    worker: Worker,
}

impl Conversation<'_> {
    async fn run(
        &mut self,
        path: &str,
        input: String,
    ) -> anyhow::Result<Result<String, Unanswered>> {
        self.offer_reader_for(&input);
        let mut viewer = Viewer::default();
        let attached = viewer.own(self.work, &input).await?;
        self.worker.trust = self.worker.trust.join(&Trust::stored(!attached.is_empty()));
        let mut request = self.worker.agent().request(input);
        request.messages.extend(attached);
        let (mut calls, mut tokens, mut retried) = (0, 0, false);

        for turn in 0..MOST_TURNS {
            request.tools = self.worker.tools.iter().map(|tool| tool.spec()).collect();
            let path = format!("{path}/turn/{turn}");
            let (deadline, agent) = (self.worker.deadline, self.worker.agent());
            let reply = match ask_by(deadline, self.work, &path, &agent, &request).await? {
                Ok(reply) => reply,
                Err(why) => return Ok(Err(why)),
            };
            calls += reply.calls.len();
            tokens += u64::from(reply.usage.input) + u64::from(reply.usage.output);
            match reply.stop {
                Stop::Refused => return Ok(Err(Unanswered::Declined)),
                Stop::Truncated | Stop::Invalid if retried => return Ok(Err(Unanswered::Unusable)),
                Stop::Truncated | Stop::Invalid => {
                    retried = true;
                    request.messages.push(Message::user(CUT_OFF));
                }
                Stop::Paused => request.messages.push(Message::Assistant(reply)),
                Stop::Done | Stop::ToolUse if reply.calls.is_empty() => return Ok(Ok(reply.text)),
                Stop::Done | Stop::ToolUse if calls > MOST_CALLS || tokens > MOST_TOKENS => break,
                Stop::Done | Stop::ToolUse => {
                    let mut results = Vec::new();
                    for (index, call) in reply.calls.iter().enumerate() {
                        results.push(self.answer(&format!("{path}/call/{index}"), call).await?);
                    }
                    let mut answered = reply.calls.iter().zip(&results);
                    if answered.any(|(call, result)| result.is_error && self.is_costly(call))
                        && std::mem::replace(&mut retried, true)
                    {
                        return Ok(Err(Unanswered::Unusable));
                    }
                    let fetched = viewer.fetched(self.work, &reply.calls, &results).await?;
                    request.messages.push(Message::Assistant(reply));
                    request.messages.push(Message::ToolResults(results));
                    request.messages.extend(fetched);
                }
            }
        }
        Ok(Err(Unanswered::OverLimit))
    }

    async fn answer(&mut self, path: &str, call: &ToolCall) -> anyhow::Result<ToolResult> {
        let result = |content, is_error| ToolResult { call_id: call.id.clone(), content, is_error };
        let Some(tool) = self.worker.tools.iter().find(|tool| tool.name() == call.name) else {
            let names: Vec<_> = self.worker.tools.iter().map(|tool| tool.name()).collect();
            return Ok(result(format!("No such tool. Yours are: {}.", names.join(", ")), true));
        };
        let arguments = match serde_json::from_str(&call.arguments) {
            Ok(arguments) => storable(arguments),
            Err(_) if call.arguments.trim().is_empty() => Value::Object(Default::default()),
            Err(error) => return Ok(result(format!("The arguments are not JSON: {error}."), true)),
        };
        let mut call = Call::new(self.work, path, &self.worker.trust);
        call.mode = self.worker.mode;
        let record = Box::pin(tools::invoke(call, &**tool, &arguments)).await?;
        self.worker.trust = self.worker.trust.join(&record.outcome.mark);
        self.offer_reader_for(&record.outcome.content);
        Ok(result(record.outcome.content, record.verdict == Verdict::Refused))
    }

    fn is_costly(&self, call: &ToolCall) -> bool {
        self.worker.tools.iter().any(|tool| tool.name() == call.name && tool.is_costly())
    }

    /// The tool that opens stubs is sent only once the agent has seen one.
    fn offer_reader_for(&mut self, text: &str) {
        let offered = self.worker.tools.iter().any(|tool| tool.name() == ReadStored::NAME);
        if !offered && ReadStored::is_needed_for(text) {
            self.worker.tools.push(Arc::new(ReadStored));
        }
    }
}

/// Removes NUL, which JSON can spell and Postgres cannot store.
fn storable(value: Value) -> Value {
    match value {
        Value::String(text) => without_nul(&text).into(),
        Value::Array(items) => items.into_iter().map(storable).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(name, value)| (without_nul(&name), storable(value))).collect()
        }
        other => other,
    }
}
