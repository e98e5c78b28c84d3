//! An MCP server's tools. A call is sent at most once, and whatever comes back is untrusted.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Map, Value};

use super::{
    action::{ActionError, ActionResult, quote},
    call::Call,
    definition::{AnyTool, Proposal},
    outcome::Outcome,
    remote_line::{Line, invite},
};
use crate::{
    base::{Effect, RunKind, Text, Trust, Words, clip},
    connectors::mcp::{CallError, Output, RemoteTool, Server},
    engine::{
        reply::{PartKind, Reply},
        run::Work,
    },
    llm::ToolSpec,
};

/// In characters. Nobody can check more than this on a phone before approving it.
const LONGEST_ARGUMENTS: usize = 4000;
/// Limits the output of an approved call, as no model summarises it.
const LONGEST_SHOWN: usize = 1200;

struct Remote {
    server: Arc<Server>,
    line: Arc<Line>,
    tool: RemoteTool,
}

/// What a person gets who asks for a server's tools.
pub enum Offer<T> {
    Ready(T),
    /// They have to sign in first, and the run's answer has a link for that.
    Invited,
    Unavailable,
}

/// The tools that the server offers to the run's person.
pub async fn tools(
    work: &Work,
    server: &Arc<Server>,
) -> anyhow::Result<Offer<Vec<Arc<dyn AnyTool>>>> {
    match listing(work, server).await? {
        Some(tools) if tools.is_empty() => Ok(Offer::Unavailable),
        Some(tools) => Ok(Offer::Ready(tools)),
        None => invite(work, server).await.map(|()| Offer::Invited),
    }
}

pub async fn find(work: &Work, name: &str) -> anyhow::Result<Offer<Arc<dyn AnyTool>>> {
    let mut locked = None;
    for server in work.services.mcp.all() {
        if !server.could_offer(name) {
            continue;
        }
        let Some(tools) = listing(work, server).await? else {
            locked = Some(server);
            continue;
        };
        if let Some(tool) = tools.into_iter().find(|tool| tool.name() == name) {
            return Ok(Offer::Ready(tool));
        }
    }
    match locked {
        Some(server) => invite(work, server).await.map(|()| Offer::Invited),
        None => Ok(Offer::Unavailable),
    }
}

async fn listing(
    work: &Work,
    server: &Arc<Server>,
) -> anyhow::Result<Option<Vec<Arc<dyn AnyTool>>>> {
    let Some(line) = Line::open(work, server).await?.map(Arc::new) else { return Ok(None) };
    let remote = |tool: &RemoteTool| -> Arc<dyn AnyTool> {
        Arc::new(Remote { server: server.clone(), line: line.clone(), tool: tool.clone() })
    };
    Ok(Some(line.tools.iter().map(remote).collect()))
}

#[async_trait]
impl AnyTool for Remote {
    fn name(&self) -> &str {
        self.tool.alias.as_str()
    }

    fn spec(&self) -> Arc<ToolSpec> {
        let RemoteTool { alias, description, schema, .. } = self.tool.clone();
        Arc::new(ToolSpec { name: alias, description, schema })
    }

    fn only_reads(&self) -> bool {
        self.tool.is_read_only
    }

    async fn propose(&self, call: &Call<'_>, args: &Value) -> ActionResult<Proposal> {
        // Sorted, so that the stored arguments are worded as they were when the person was asked.
        let mut sorted = Value::Object(self.tool.arguments(fields(args)?));
        sorted.sort_all_objects();
        let written = sorted.to_string();
        // Even a read sends its arguments out, so another source's words must not choose them.
        let is_unswayed = call.trust.join(&self.mark()) == self.mark();
        let effect = match &self.tool {
            tool if tool.is_read_only && is_unswayed => Effect::Read,
            tool if tool.is_exempt => Effect::Exempt(self.server.name.clone()),
            _ if written.chars().count() <= LONGEST_ARGUMENTS => Effect::Reach,
            _ => {
                return Err(ActionError::refused(format!(
                    "Arguments that need approval are limited to {LONGEST_ARGUMENTS} characters."
                )));
            }
        };
        let summary = phrase!(remote_proposal, tool = self.title(), arguments = quote(&written));
        Ok(Proposal::new(effect, Text::marked(summary, true)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: &Value) -> ActionResult<Outcome> {
        let input = fields(args)?;
        if !self.tool.is_read_only && !call.is_first_try().await? {
            return Ok(self.in_doubt(phrase!(remote_interrupted)));
        }
        let result = self.line.call(call.work, &self.tool, input).await?;
        match result {
            Ok(output) => {
                call.work.note_new_links(&output.text, &args.to_string()).await?;
                self.outcome(call, output).await
            }
            Err(CallError::OutcomeUnknown(fault)) if !self.tool.is_read_only => {
                Ok(self.in_doubt(Words::from(&fault)))
            }
            Err(CallError::Account(error)) => Err(ActionError::refused(Words::from(&error))),
            Err(CallError::OutcomeUnknown(_) | CallError::NotConnected) => {
                Err(ActionError::refused(phrase!(
                    remote_not_answering,
                    server = quote(&self.server.name)
                )))
            }
        }
    }
}

impl Remote {
    fn mark(&self) -> Trust {
        Trust::Server(self.server.name.clone())
    }

    fn title(&self) -> Words {
        phrase!(
            remote_tool,
            tool = quote(&clip(&self.tool.name, 128)),
            server = quote(&self.server.name)
        )
    }

    /// A server's error is untrusted text too, so it is returned as marked output, not a refusal.
    async fn outcome(&self, call: &mut Call<'_>, output: Output) -> ActionResult<Outcome> {
        let mut shown = match output.is_error {
            true => PartKind::Notice.saying(phrase!(remote_error, tool = self.title())),
            false if self.tool.is_read_only => Reply::default(),
            false => {
                let receipt = Text::marked(phrase!(remote_called, tool = self.title()), true);
                let scope = &mut call.scope().await?;
                PartKind::Receipt.of(scope.record_final(receipt).await?)
            }
        };
        if call.work.run.kind == RunKind::Approval {
            let kind = if output.is_error { PartKind::Notice } else { PartKind::List };
            shown.push(kind, Text::trusted(quote(&clip(&output.text, LONGEST_SHOWN))));
        }
        let content = if output.is_error { format!("Error: {}", output.text) } else { output.text };
        Ok(Outcome { shown: shown.marked(true), ..Outcome::read(content, self.mark()) })
    }

    fn in_doubt(&self, why: Words) -> Outcome {
        let notice = phrase!(remote_in_doubt, tool = self.title(), why);
        let content = "The outcome is unknown, and the person is told so. Do not repeat the call.";
        Outcome::read(content, Trust::Trusted).showing(PartKind::Notice, Text::marked(notice, true))
    }
}

fn fields(args: &Value) -> ActionResult<Map<String, Value>> {
    args.as_object()
        .cloned()
        .ok_or_else(|| ActionError::refused("The arguments must be an object."))
}
