//! The one agent loop. It is bounded in turns, calls, tokens and time, runs only whole calls to
//! the agent's own tools, and hands every mistake back to the model to correct.

use std::mem::replace;

use super::{
    attachments::Viewer,
    end_step::{self, Claim},
    intent::StepOutcome,
    meter::{Unanswered, ask_by},
    turn::{Calls, Objection, Turn},
    worker::Worker,
};
use crate::{
    base::Trust,
    engine::run::{JournalPath, Work},
    llm::{Message, Reply, Request, Stop, ToolResult},
};

const MOST_TURNS: usize = 8;
const MOST_CALLS: usize = 40;
const MOST_TOKENS: u64 = 250_000;

const CUT_OFF: &str = "Your last reply was cut off or malformed, and none of it was used. \
                       Try once more, and keep it shorter.";

pub struct Ending {
    pub outcome: StepOutcome,
    /// The combined trust of all that the agent has read.
    pub trust: Trust,
    /// Whether the last turn that tried a change had one refused.
    pub ends_on_refusal: bool,
}

/// Lets `worker` work on `input` until its step ends. Its entries are journalled under `path`.
pub async fn converse(
    work: &Work,
    path: &JournalPath,
    mut worker: Worker,
    input: String,
) -> anyhow::Result<Ending> {
    worker.offer_reader_for(&input);
    let mut viewer = Viewer::default();
    let attached = viewer.own(work, &input).await?;
    worker.trust = worker.trust.join(&Trust::stored(!attached.is_empty()));
    let mut request = worker.agent().request(input);
    request.messages.extend(attached);

    let (calls, chances) = Default::default();
    let mut conversation = Conversation { work, worker, request, viewer, calls, chances };
    let outcome = conversation.run(path).await?;
    let Conversation { worker, calls, .. } = conversation;
    Ok(Ending { outcome, trust: worker.trust, ends_on_refusal: calls.ends_on_refusal })
}

struct Conversation<'a> {
    work: &'a Work,
    worker: Worker,
    request: Request,
    viewer: Viewer,
    calls: Calls,
    chances: Chances,
}

/// The mistakes that a model has made. It may retry once after each kind.
#[derive(Default)]
struct Chances {
    wrote_badly: bool,
    ended_wrongly: bool,
    repeated_itself: bool,
}

impl Conversation<'_> {
    async fn run(&mut self, path: &JournalPath) -> anyhow::Result<StepOutcome> {
        let (mut calls, mut tokens) = (0, 0);
        for turn in 0..MOST_TURNS {
            let specs = self.worker.tools.iter().map(|tool| tool.spec());
            self.request.tools = specs.chain([end_step::spec(self.work.run.kind)]).collect();
            let path = path.turns().child(turn);
            let (deadline, agent) = (self.worker.deadline, self.worker.agent());
            let reply = match ask_by(deadline, self.work, &path, &agent, &self.request).await? {
                Ok(reply) => reply,
                Err(why) => return Ok(StepOutcome::Failed(why)),
            };
            let new_calls = reply.calls.iter().filter(|call| call.name != end_step::NAME).count();
            calls += new_calls;
            tokens += u64::from(reply.usage.input) + u64::from(reply.usage.output);
            match reply.stop {
                Stop::Refused => return Ok(StepOutcome::Failed(Unanswered::Declined)),
                Stop::Truncated | Stop::Invalid if replace(&mut self.chances.wrote_badly, true) => {
                    return Ok(StepOutcome::Failed(Unanswered::Unusable));
                }
                Stop::Truncated | Stop::Invalid => {
                    self.request.messages.push(Message::user(CUT_OFF))
                }
                Stop::Paused => self.request.messages.push(Message::Assistant(reply)),
                _ if new_calls > 0 && (calls > MOST_CALLS || tokens > MOST_TOKENS) => break,
                Stop::Done | Stop::ToolUse => {
                    if let Some(outcome) = self.answer(&path, reply).await? {
                        return Ok(outcome);
                    }
                }
            }
        }
        Ok(StepOutcome::Failed(Unanswered::OverLimit))
    }

    /// Acts on a model's reply and, unless the step ends, prepares the next request.
    async fn answer(
        &mut self,
        path: &JournalPath,
        reply: Reply,
    ) -> anyhow::Result<Option<StepOutcome>> {
        let turn = Turn::take(self.work, path, &mut self.worker, &reply.calls).await?;
        self.calls.add(&turn);
        if self.is_costly_mistake(&reply, &turn) && replace(&mut self.chances.wrote_badly, true) {
            return Ok(Some(StepOutcome::Failed(Unanswered::Unusable)));
        }
        let endings = || reply.calls.iter().filter(|call| call.name == end_step::NAME);
        let claim = match endings().next_back() {
            Some(call) => Some(Claim::read(&call.arguments, &reply.text)),
            None => reply.calls.is_empty().then(|| Ok(Claim::plain(&reply.text))),
        };
        let objection = match claim {
            None => String::new(),
            Some(Err(mistake)) => mistake,
            Some(Ok(claim)) => match turn.check(&claim, self.work, &self.worker, &self.calls) {
                Ok(outcome) => return Ok(Some(outcome)),
                Err(Objection { otherwise: Some(outcome), .. })
                    if replace(&mut self.chances.ended_wrongly, true) =>
                {
                    return Ok(Some(outcome));
                }
                Err(Objection { reason, .. }) => reason.into(),
            },
        };
        if turn.only_repeats() && replace(&mut self.chances.repeated_itself, true) {
            return Ok(Some(StepOutcome::Said(String::new())));
        }

        let mut results = turn.results;
        let fetched = self.viewer.fetched(self.work, &reply.calls, &results).await?;
        results.extend(endings().map(|call| ToolResult {
            call_id: call.id.clone(),
            content: objection.clone(),
            is_error: true,
        }));
        // Providers refuse a turn that holds nothing.
        if !reply.text.is_empty() || !reply.calls.is_empty() {
            self.request.messages.push(Message::Assistant(reply));
        }
        self.request.messages.push(match results.is_empty() {
            true => Message::user(objection),
            false => Message::ToolResults(results),
        });
        self.request.messages.extend(fetched);
        Ok(None)
    }

    fn is_costly_mistake(&self, reply: &Reply, turn: &Turn) -> bool {
        let is_costly =
            |name: &str| self.worker.tools.iter().any(|it| it.name() == name && it.is_costly());
        let has_failed = |id: &str| turn.results.iter().any(|it| it.call_id == id && it.is_error);
        reply.calls.iter().any(|call| is_costly(&call.name) && has_failed(&call.id))
    }
}
