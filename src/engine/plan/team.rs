//! Who a run's plan may name: its primary agent's specialists and, where delegation is allowed, the
//! other primary agents.

use crate::{
    base::words,
    engine::{
        agent::{self, Role, Specialist},
        library::{AgentFile, GENERAL},
        run::Work,
    },
};

/// Each matches from the start of a word, so "subagents" and "delegated" count too.
const ASKS_FOR_DELEGATION: [&str; 8] = [
    "subagent",
    "sub agent",
    "delegate",
    "spawn agent",
    "parallel task",
    "parallel agent",
    "agent delegation",
    "use agent",
];
const FORBIDS_DELEGATION: [&str; 6] = [
    "do it yourself",
    "do this yourself",
    "dont delegate",
    "not delegate",
    "no subagent",
    "without subagent",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Delegation {
    Off,
    On,
    /// Allowed by the words of this request alone.
    Once,
}

impl Delegation {
    fn of(work: &Work, request: &str) -> Self {
        let request = format!(" {}", words(request).join(" "));
        let says = |phrases: &[&str]| phrases.iter().any(|it| request.contains(&format!(" {it}")));
        match work.thread.delegation {
            _ if work.agent.name != GENERAL || says(&FORBIDS_DELEGATION) => Self::Off,
            Some(false) => Self::Off,
            _ if work.thread.delegates(work.services.config.delegation_default) => Self::On,
            _ if says(&ASKS_FOR_DELEGATION) => Self::Once,
            _ => Self::Off,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Member<'a> {
    Specialist(Specialist<'a>),
    Delegate(&'a AgentFile),
}

pub struct Team<'a> {
    lead: &'a AgentFile,
    specialists: Vec<Specialist<'a>>,
    delegates: Vec<&'a AgentFile>,
    pub delegation: Delegation,
}

impl<'a> Team<'a> {
    pub fn of(work: &'a Work, request: &str) -> Self {
        let delegation = Delegation::of(work, request);
        let primaries = work.services.library.primaries().map(AsRef::as_ref);
        let may_help = |agent: &&AgentFile| delegation != Delegation::Off && agent.name != GENERAL;
        Self {
            lead: &work.agent,
            specialists: Specialist::serving(&work.services, &work.agent),
            delegates: primaries.filter(may_help).collect(),
            delegation,
        }
    }

    pub fn member(&self, name: &str) -> Option<Member<'a>> {
        let specialist = self.specialists.iter().find(|it| it.name() == name);
        let delegate = || self.delegates.iter().find(|it| it.names().any(|known| known == name));
        specialist
            .copied()
            .map(Member::Specialist)
            .or_else(|| delegate().copied().map(Member::Delegate))
    }

    pub fn is_isolated(&self, name: &str) -> bool {
        matches!(self.member(name), Some(Member::Specialist(it)) if it.is_isolated())
    }

    /// The name of the specialist that has this role.
    pub fn in_role(&self, role: Role) -> Option<&'static str> {
        self.specialists.iter().find_map(|specialist| match specialist {
            Specialist::BuiltIn(agent) if agent.role == role => Some(agent.name),
            _ => None,
        })
    }

    pub fn names(&self) -> Vec<String> {
        let specialists = self.specialists.iter().map(|it| it.name().into_owned());
        specialists.chain(self.delegates.iter().map(|it| it.name.clone())).collect()
    }

    /// What the classifier and the planner are told of it.
    pub fn roster(&self) -> String {
        let mut roster = format!("{}\nSpecialists:\n", agent::voice(self.lead));
        for specialist in &self.specialists {
            roster += &format!("{}: {}\n", specialist.name(), specialist.description());
        }
        if !self.delegates.is_empty() {
            roster += "\nAgents that take a whole task. A text that suits one is work for it. It \
                       sees nothing of the conversation, so its task must stand alone:\n";
        }
        for delegate in &self.delegates {
            roster += &format!("{}: {}\n", delegate.name, delegate.description);
        }
        roster
    }
}
