//! An agent made ready for one step: its prompt, its tools, and how far it may go.

use std::sync::Arc;

use tokio::time::Instant;

use super::{
    definitions::{Agent, DELEGATE},
    intent::Intent,
    roster::Specialist,
};
use crate::{
    base::Trust,
    engine::{
        library::AgentFile,
        run::Work,
        tool::{AnyTool, Mode, ReadStored, Tool},
    },
    llm::Tier,
};

const LEAST_DELEGATE_TOKENS: u32 = 4096;

pub struct Worker {
    name: String,
    pub prompt: String,
    tier: Tier,
    max_tokens: u32,
    pub tools: Vec<Arc<dyn AnyTool>>,
    /// Never more than the run's own.
    pub mode: Mode,
    pub deadline: Instant,
    /// The combined trust of all that the agent has read.
    pub trust: Trust,
    pub intent: Intent,
    is_isolated: bool,
    /// Whether it may know something of the person that a page must not draw out.
    knows_private: bool,
}

impl Worker {
    pub fn specialist(
        work: &Work,
        specialist: Specialist<'_>,
        trust: &Trust,
        intent: Intent,
    ) -> Self {
        let (tier, max_tokens) = specialist.limits();
        let mut worker = Self {
            name: specialist.name().into_owned(),
            prompt: specialist.prompt(),
            tier,
            max_tokens,
            tools: specialist.tools(work.services.abilities()),
            mode: work.mode,
            deadline: work.deadline,
            trust: specialist.trust(),
            intent,
            is_isolated: specialist.is_isolated(),
            knows_private: !specialist.is_isolated(),
        };
        worker.mark(trust);
        worker
    }

    /// A primary agent that does a step itself, with the tools of the specialists that both it and
    /// the run's own agent may use. No tool reaches another agent, so there can be no cycle.
    pub fn primary(work: &Work, primary: &AgentFile, trust: &Trust, intent: Intent) -> Self {
        let mut worker = Self {
            name: primary.name.clone(),
            prompt: format!("{DELEGATE}{}", voice(primary)),
            tier: Tier::Main,
            max_tokens: LEAST_DELEGATE_TOKENS,
            tools: Vec::new(),
            mode: Mode { permits: work.mode.permits.within(primary.permits), ..work.mode },
            deadline: work.deadline,
            trust: Trust::Trusted,
            intent,
            is_isolated: false,
            knows_private: true,
        };
        worker.mark(trust);
        // MCP tools and the web would make the rest of the step untrusted, so they get their own.
        let marks = |it: &Specialist<'_>| it.is_server() || it.is_isolated();
        let specialists = Specialist::serving(&work.services, primary);
        for specialist in specialists.iter().filter(|it| it.serves(&work.agent) && !marks(it)) {
            worker.prompt += &format!("\n{}\n", specialist.guidance());
            worker.max_tokens = worker.max_tokens.max(specialist.limits().1);
            for tool in specialist.tools(work.services.abilities()) {
                if worker.tools.iter().all(|other| other.name() != tool.name()) {
                    worker.tools.push(tool);
                }
            }
        }
        worker
    }

    /// Notes that it has read something with this mark. A page may steer further searches only in
    /// an agent that knows nothing private, so any other counts as wholly untrusted.
    pub fn mark(&mut self, read: &Trust) {
        self.trust = match self.trust.join(read) {
            Trust::Web if self.knows_private => Trust::Untrusted,
            joined => joined,
        };
    }

    /// Notes that it is given what another agent found among the person's data.
    pub fn learn_private(&mut self) {
        self.knows_private = true;
        self.mark(&Trust::Trusted);
    }

    /// The tool that opens stubs is sent only once the agent has seen one.
    pub fn offer_reader_for(&mut self, text: &str) {
        let offered = self.tools.iter().any(|tool| tool.name() == ReadStored::NAME);
        // A page could otherwise make up a stub, and so have any message read.
        if !offered && !self.is_isolated && ReadStored::is_needed_for(text) {
            self.tools.push(Arc::new(ReadStored));
        }
    }

    pub fn agent(&self) -> Agent<'_> {
        Agent::unlisted(&self.name, &self.prompt, self.tier, self.max_tokens)
    }
}

/// What a primary agent adds to a system prompt. For `general` that is nothing.
pub fn voice(primary: &AgentFile) -> String {
    let limit = match (primary.permits.is_read_only(), &primary.specialists) {
        (true, _) => " You can read the person's data but change nothing.",
        (false, Some(_)) => " Some of the person's data is beyond you.",
        (false, None) if primary.prompt.is_empty() => return String::new(),
        (false, None) => "",
    };
    let way_out = if limit.is_empty() { "" } else { " For that they can send /agent general." };
    format!("\nYou act as the {} agent.{limit}{way_out}\n{}\n", primary.name, primary.prompt)
}
