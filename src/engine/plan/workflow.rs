//! The fixed plans, by name.

use crate::base::words;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Workflow {
    MorningBriefing,
    DailySummary,
    EmailToReminders,
}

#[derive(Debug, thiserror::Error)]
#[error("There is no such workflow. They are: {}.", Workflow::names())]
pub struct UnknownWorkflow;

impl Workflow {
    const ALL: [Self; 3] = [Self::MorningBriefing, Self::DailySummary, Self::EmailToReminders];
    const PREFIX: &str = "workflow:";
    const POLITE: &str = "please run give send show me my the a now";

    pub fn name(self) -> &'static str {
        match self {
            Self::MorningBriefing => "morning-briefing",
            Self::DailySummary => "daily-summary",
            Self::EmailToReminders => "email-to-reminders",
        }
    }

    pub fn names() -> String {
        Self::ALL.map(Self::name).join(", ")
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|workflow| words(workflow.name()) == words(name))
    }

    /// The prompt of a reminder that runs it.
    pub fn prompt(self) -> String {
        format!("{}{}", Self::PREFIX, self.name())
    }

    /// Reads `workflow:NAME`. `None` for any other prompt.
    pub fn of_prompt(prompt: &str) -> Option<Result<Self, UnknownWorkflow>> {
        let (prefix, name) = prompt.trim_start().split_at_checked(Self::PREFIX.len())?;
        prefix.eq_ignore_ascii_case(Self::PREFIX).then(|| Self::named(name).ok_or(UnknownWorkflow))
    }

    /// Also reads a request that is no more than a name: "my morning briefing, please".
    pub fn asked_for(request: &str) -> Option<Result<Self, UnknownWorkflow>> {
        Self::of_prompt(request).or_else(|| {
            let mut words = words(request);
            words.retain(|word| Self::POLITE.split(' ').all(|polite| polite != word));
            Self::named(&words.join(" ")).map(Ok)
        })
    }
}
