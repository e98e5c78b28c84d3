//! Gets a valid plan: known agents, references that point backwards, and at most eight steps.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{assignment::Assignment, structured, team::Team};
use crate::{
    base::without_nul,
    engine::{
        agent::{self, Intent, PLANNER, Unanswered, attachments},
        run::{NewStep, Progress, Work},
    },
    llm::{Message, Stop, schema_of},
};

const PATH: &str = "plan";
const PHOTO_READER: &str = "photo-agent";
/// The specialist that takes what no other was given.
const GENERALIST: &str = "memory-agent";
pub const MOST_STEPS: usize = 8;
/// The first try and one repair.
const TRIES: usize = 2;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub steps: Vec<Step>,
    #[serde(default)]
    pub final_response_hint: String,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub agent: String,
    pub task: String,
    // Asked of every model, and not given by all.
    #[schemars(required)]
    pub changes: Option<bool>,
    #[serde(default)]
    pub depends_on: Vec<u8>,
}

pub async fn make(
    work: &Work,
    assignment: &Assignment,
) -> anyhow::Result<Result<Plan, Unanswered>> {
    if let Some(plan) = work.journal.get(PATH)? {
        return Ok(Ok(plan));
    }
    let plan = match &assignment.specialist {
        Some(agent) => Ok(Plan::single(agent, &assignment.briefing.request)),
        None if !assignment.steps.is_empty() => Ok(Plan::of(assignment.steps.clone())),
        None => Box::pin(ask_planner(work, assignment)).await?,
    };
    if let Ok(plan) = &plan {
        note(work, plan).await?;
    }
    Ok(plan)
}

/// Adopts a plan that code made, unless the run is resuming with one.
pub async fn fix(work: &Work, plan: Plan) -> anyhow::Result<Plan> {
    match work.journal.get(PATH)? {
        Some(plan) => Ok(plan),
        None => note(work, &plan).await.map(|()| plan),
    }
}

async fn ask_planner(
    work: &Work,
    assignment: &Assignment,
) -> anyhow::Result<Result<Plan, Unanswered>> {
    let team = Team::of(work, &assignment.briefing.request);
    let mut request = PLANNER.request(assignment.briefing.prompt());
    request.system += &team.roster();
    request.schema = Some(schema(&team));
    for turn in 0..TRIES {
        let path = format!("{PATH}/turn/{turn}");
        let reply = match agent::ask(work, &path, &PLANNER, &request).await? {
            Ok(reply) if reply.stop == Stop::Refused => return Ok(Err(Unanswered::Declined)),
            Ok(reply) => reply,
            Err(why) => return Ok(Err(why)),
        };
        match structured::read(&reply).and_then(|plan: Plan| plan.validated(&team)) {
            Ok(plan) => return Ok(Ok(plan.with_a_step(assignment, &team))),
            Err(fault) => request.messages.push(Message::user(format!(
                "This plan of yours cannot be used:\n{}\n{fault} Give a corrected plan.",
                reply.text
            ))),
        }
    }
    Ok(Err(Unanswered::Unusable))
}

/// Naming the agents saves a repair wherever the schema is enforced.
fn schema(team: &Team<'_>) -> Value {
    static ANY_TEAM: LazyLock<Value> = LazyLock::new(schema_of::<Plan>);
    let (mut schema, names) = (ANY_TEAM.clone(), team.names());
    if !names.is_empty() {
        schema["properties"]["steps"]["items"]["properties"]["agent"]["enum"] = json!(names);
    }
    schema
}

async fn note(work: &Work, plan: &Plan) -> anyhow::Result<()> {
    let steps = (0..).zip(&plan.steps).map(|(position, step)| NewStep {
        run: work.run.id,
        position,
        agent: step.agent.clone(),
        task: without_nul(&step.task),
        depends_on: step.depends_on.clone(),
    });
    let progress = Progress { plan: steps.collect(), ..Progress::entry(PATH, plan)? };
    work.note(progress).await;
    Ok(())
}

impl Plan {
    pub fn of(steps: Vec<Step>) -> Self {
        Self { steps, final_response_hint: String::new() }
    }

    /// Where the step and the classifier disagree it counts as a change, which costs only calls.
    pub fn intent(&self, position: usize, assignment: &Assignment) -> Intent {
        match (self.steps[position].changes, assignment.asks_for_change) {
            (Some(true), _) => Intent::Change,
            (_, Some(true)) if self.steps.len() == 1 => Intent::Change,
            (Some(false), _) | (None, Some(false)) => Intent::NoChange,
            // One that others depend on may only read for them.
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

    fn single(agent: &str, task: &str) -> Self {
        let (agent, task) = (agent.into(), task.into());
        Self::of(vec![Step { agent, task, changes: None, depends_on: Vec::new() }])
    }

    /// Only a step can see an attachment, make a change, or say why it cannot be made.
    fn with_a_step(self, assignment: &Assignment, team: &Team<'_>) -> Self {
        let request = &assignment.briefing.request;
        let candidates: &[&str] = match attachments::are_in(request) {
            true => &[PHOTO_READER, GENERALIST],
            false if assignment.asks_for_change == Some(true) => &[GENERALIST],
            false => &[],
        };
        match candidates.iter().find(|name| team.member(name).is_some()) {
            Some(agent) if self.steps.is_empty() => Self::single(agent, request),
            _ => self,
        }
    }

    fn validated(self, team: &Team<'_>) -> Result<Self, String> {
        if self.steps.len() > MOST_STEPS {
            return Err(format!("A plan has at most {MOST_STEPS} steps."));
        }
        for (position, step) in (0..).zip(&self.steps) {
            if team.member(&step.agent).is_none() {
                return Err(format!("The agent of step {position} is not on the list."));
            }
            if step.depends_on.iter().any(|&earlier| earlier >= position) {
                return Err(format!("Step {position} may depend only on steps before it."));
            }
        }
        Ok(self)
    }
}
