//! One model at one provider. When it refuses a part of a request that the request can do
//! without, it is asked again without that part.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytes::Bytes;
use serde_json::Value;

use super::{
    attempts::{Shown, mark_files},
    conversation::{Message, Reply, Request, Stop, Tier, Usage},
    endpoint::Endpoint,
    error::ModelError,
    failure::ModelFailure,
    visible,
    wire::{Call, Draft},
};

pub(super) struct Model {
    pub name: String,
    pub endpoint: Endpoint,
    /// Known from the name, or learnt from the first reply that shows reasoning.
    thinks: AtomicBool,
}

impl Model {
    pub fn new(name: String, endpoint: Endpoint) -> Self {
        Self { thinks: endpoint.wire.thinks(&name).into(), name, endpoint }
    }

    pub async fn complete(&self, tier: Tier, request: &Request) -> Result<Reply, ModelFailure> {
        let with_room = request.max_tokens.saturating_add(thinking_room(tier));
        let mut call = Call {
            request,
            model: &self.name,
            tier,
            max_tokens: if self.thinks.load(Relaxed) { with_room } else { request.max_tokens },
            schema: request.schema.as_ref(),
            with_reasoning: request.messages.iter().any(has_echo),
            with_media: request.messages.iter().any(has_media),
        };
        let mut usage = Usage::default();
        // Each repeat makes a concession that cannot be made twice, so the loop ends.
        loop {
            match self.ask(&call).await {
                Ok(draft) => {
                    usage += draft.usage;
                    if draft.thought || visible::has_reasoning(&draft.text) {
                        self.thinks.store(true, Relaxed);
                        if draft.stop == Stop::Truncated && call.max_tokens < with_room {
                            call.max_tokens = with_room;
                            continue;
                        }
                    }
                    return Ok(self.finish(Draft { usage, ..draft }, request));
                }
                Err(failure) => match failure.cause {
                    ModelError::SchemaRefused if call.schema.is_some() => call.schema = None,
                    ModelError::MediaRefused if call.with_media => call.with_media = false,
                    ModelError::ReasoningRefused if call.with_reasoning => {
                        call.with_reasoning = false
                    }
                    _ => return Err(failure),
                },
            }
        }
    }

    async fn ask(&self, call: &Call<'_>) -> Result<Draft, ModelFailure> {
        let (body, shown) = self.encode(call);
        Ok(self.endpoint.chat(&body, &shown).await?.1)
    }

    /// Unless there are files, the body and what is shown of it are the same bytes.
    fn encode(&self, call: &Call<'_>) -> (Bytes, Shown) {
        // As text it is far smaller, and it is held for as long as the model takes.
        let bytes = |json: &Value| {
            Bytes::from(serde_json::to_vec(json).expect("it is JSON already").into_boxed_slice())
        };
        let mut json = self.endpoint.wire.encode(call);
        let body = bytes(&json);
        let mut shown = Shown { model: self.name.clone(), body: body.clone() };
        if call.with_media {
            mark_files(&mut json);
            shown.body = bytes(&json);
        }
        (body, shown)
    }

    fn finish(&self, draft: Draft, request: &Request) -> Reply {
        let Draft { text, mut calls, mut stop, usage, mut echo, .. } = draft;
        if stop == Stop::Done && !calls.is_empty() {
            stop = Stop::ToolUse;
        } else if !calls.is_empty() {
            // Calls that will not be answered must not be echoed either.
            calls.clear();
            echo = None;
        }
        for call in &mut calls {
            call.id.retain(|c| c != '\0');
            call.name.retain(|c| c != '\0');
            call.arguments = visible::arguments(&call.arguments);
        }
        let text = match stop {
            Stop::Invalid => String::new(),
            _ if request.schema.is_some() => visible::structured(&text),
            _ => visible::prose(&text),
        };
        let echo = echo.as_ref().map(Value::to_string);
        let tools_digest = echo.is_some().then(|| request.tools_digest());
        Reply { text, calls, stop, usage, model: self.name.clone(), echo, tools_digest }
    }
}

fn thinking_room(tier: Tier) -> u32 {
    match tier {
        Tier::Fast => 1024,
        Tier::Main => 4096,
    }
}

fn has_echo(message: &Message) -> bool {
    matches!(message, Message::Assistant(reply) if reply.echo.is_some())
}

fn has_media(message: &Message) -> bool {
    matches!(message, Message::User { media, .. } if !media.is_empty())
}
