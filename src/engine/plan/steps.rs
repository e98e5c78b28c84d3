//! A plan, as the planner writes it and the journal stores it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::engine::agent::Intent;

pub const MOST_STEPS: usize = 8;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub steps: Vec<Step>,
    #[serde(default)]
    pub final_response_hint: String,
}

impl Plan {
    pub fn of(steps: Vec<Step>) -> Self {
        Self { steps, final_response_hint: String::new() }
    }

    /// If a lone step and the classifier disagree, assume a change, which only costs extra calls.
    pub fn intent(&self, position: usize, asks_for_change: Option<bool>) -> Intent {
        match (self.steps[position].changes, asks_for_change) {
            (Some(true), _) => Intent::Change,
            (_, Some(true)) if self.steps.len() == 1 => Intent::Change,
            (Some(false), _) | (None, Some(false)) => Intent::NoChange,
            // A step that others depend on may just be reading for them.
            (None, Some(true)) if self.dependants(position).next().is_none() => Intent::Change,
            (None, _) => Intent::Undeclared,
        }
    }

    /// The positions of the steps that need this one's result.
    pub fn dependants(&self, position: usize) -> impl Iterator<Item = usize> {
        let needs =
            move |step: &Step| step.depends_on.iter().any(|it| usize::from(*it) == position);
        (position + 1..self.steps.len()).filter(move |later| needs(&self.steps[*later]))
    }

    pub(super) fn single(agent: &str, task: &str) -> Self {
        let (agent, task) = (agent.into(), task.into());
        Self::of(vec![Step { agent, task, changes: None, depends_on: Vec::new() }])
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub agent: String,
    pub task: String,
    // The schema asks for it, but some models omit it.
    #[schemars(required)]
    pub changes: Option<bool>,
    #[serde(default)]
    pub depends_on: Vec<u8>,
}
