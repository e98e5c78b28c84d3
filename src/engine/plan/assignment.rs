//! The input to planning. It is journalled, so a resumed run sees the same clock and context.

use serde::{Deserialize, Serialize};

use super::{briefing::Briefing, steps::Step};
use crate::engine::run::JournalPath;

#[derive(Serialize, Deserialize)]
pub struct Assignment {
    pub briefing: Briefing,
    /// The one specialist or workflow that is needed, if the classifier named it.
    pub specialist: Option<String>,
    /// Independent steps, if the classifier named several.
    #[serde(default)]
    pub steps: Vec<Step>,
    /// `None` if the classifier did not say, or was not asked.
    pub asks_for_change: Option<bool>,
}

impl Assignment {
    pub const PATH: JournalPath = JournalPath::named("assignment");

    /// One that leaves everything to the planner.
    pub fn new(briefing: Briefing) -> Self {
        Self { briefing, specialist: None, steps: Vec::new(), asks_for_change: None }
    }

    /// Whether it names who is to do the work, so that no planner is needed.
    pub fn is_staffed(&self) -> bool {
        self.specialist.is_some() || !self.steps.is_empty()
    }
}
