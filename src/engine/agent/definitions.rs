//! What an agent is, and the internal ones. Each feature defines its own specialist.

use crate::{
    base::config::Config,
    llm::{Message, Request, Tier},
};

#[derive(Debug)]
pub struct Agent<'a> {
    pub name: &'a str,
    /// What the classifier and the planner are told that it does.
    pub description: &'a str,
    pub prompt: &'a str,
    pub role: Role,
    pub tier: Tier,
    /// For the visible answer of one turn.
    pub max_tokens: u32,
    /// Whether it talks to strangers. It is then shown no facts or history, so it has none to leak.
    pub is_isolated: bool,
    pub is_offered: fn(&Config) -> bool,
}

/// The work that a specialist is given when a plan names nobody for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Only steps that name it.
    Own,
    ReadsFiles,
    TakesTheRest,
}

impl<'a> Agent<'a> {
    /// The rules that all specialists share are added to `prompt`.
    pub const fn specialist(
        name: &'a str,
        description: &'a str,
        prompt: &'a str,
        max_tokens: u32,
    ) -> Self {
        Self { description, ..Self::unlisted(name, prompt, Tier::Main, max_tokens) }
    }

    #[must_use]
    pub const fn in_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    #[must_use]
    pub const fn isolated(self) -> Self {
        Self { is_isolated: true, ..self }
    }

    #[must_use]
    pub const fn offered_if(self, is_offered: fn(&Config) -> bool) -> Self {
        Self { is_offered, ..self }
    }

    /// One that no roster lists.
    pub const fn unlisted(name: &'a str, prompt: &'a str, tier: Tier, max_tokens: u32) -> Self {
        Self {
            name,
            description: "",
            prompt,
            role: Role::Own,
            tier,
            max_tokens,
            is_isolated: false,
            is_offered: |_| true,
        }
    }

    /// A first request to this agent, with no tools.
    pub fn request(&self, input: String) -> Request {
        Request {
            system: self.prompt.into(),
            messages: vec![Message::user(input)],
            max_tokens: self.max_tokens,
            ..Request::default()
        }
    }
}

pub static CLASSIFIER: Agent =
    Agent::unlisted("classifier", include_str!("prompts/classifier.md"), Tier::Fast, 512);
pub static PLANNER: Agent =
    Agent::unlisted("planner", include_str!("prompts/planner.md"), Tier::Main, 1024);
pub static COMPOSER: Agent =
    Agent::unlisted("composer", include_str!("prompts/composer.md"), Tier::Main, 2048);
pub static SUMMARY: Agent =
    Agent::unlisted("summary", include_str!("prompts/summary.md"), Tier::Fast, 512);

pub static INTERNAL: [&Agent; 4] = [&CLASSIFIER, &PLANNER, &COMPOSER, &SUMMARY];

pub const SPECIALIST_RULES: &str = include_str!("prompts/specialist.md");
/// For the specialist of an MCP server.
pub(super) const SERVER: &str = include_str!("prompts/server.md");
/// For a primary agent that is handed a step.
pub(super) const DELEGATE: &str = include_str!("prompts/delegate.md");
