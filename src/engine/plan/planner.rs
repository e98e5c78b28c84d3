//! Gets a valid plan: known agents, references that point backwards, and at most eight steps.

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::{
    assignment::Assignment,
    steps::{MOST_STEPS, Plan},
    structured,
    team::Team,
};
use crate::{
    base::without_nul,
    engine::{
        agent::{self, PLANNER, Role, Unanswered, attachments},
        run::{JournalPath, NewStep, Progress, Work},
    },
    llm::{Message, Stop, schema_of},
};

const PATH: JournalPath = JournalPath::named("plan");
/// The first try and one repair.
const TRIES: usize = 2;

pub async fn make(
    work: &Work,
    assignment: &Assignment,
) -> anyhow::Result<Result<Plan, Unanswered>> {
    if let Some(plan) = work.journal.get(&PATH)? {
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
    match work.journal.get(&PATH)? {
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
        let path = PATH.turns().child(turn);
        let reply = match agent::ask(work, &path, &PLANNER, &request).await? {
            Ok(reply) if reply.stop == Stop::Refused => return Ok(Err(Unanswered::Declined)),
            Ok(reply) => reply,
            Err(why) => return Ok(Err(why)),
        };
        match structured::read(&reply).and_then(|plan: Plan| validated(plan, &team)) {
            Ok(plan) => return Ok(Ok(with_a_step(plan, assignment, &team))),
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
    let progress = Progress { plan: steps.collect(), ..Progress::entry(&PATH, plan)? };
    work.note(progress).await;
    Ok(())
}

/// Only a step can see an attachment, make a change, or say why it cannot be made.
fn with_a_step(plan: Plan, assignment: &Assignment, team: &Team<'_>) -> Plan {
    let request = &assignment.briefing.request;
    let roles: &[Role] = match attachments::are_in(request) {
        true => &[Role::ReadsFiles, Role::TakesTheRest],
        false if assignment.asks_for_change == Some(true) => &[Role::TakesTheRest],
        false => &[],
    };
    match roles.iter().find_map(|role| team.in_role(*role)) {
        Some(agent) if plan.steps.is_empty() => Plan::single(agent, request),
        _ => plan,
    }
}

fn validated(plan: Plan, team: &Team<'_>) -> Result<Plan, String> {
    if plan.steps.len() > MOST_STEPS {
        return Err(format!("A plan has at most {MOST_STEPS} steps."));
    }
    for (position, step) in (0..).zip(&plan.steps) {
        if team.member(&step.agent).is_none() {
            return Err(format!("The agent of step {position} is not on the list."));
        }
        if step.depends_on.iter().any(|&earlier| earlier >= position) {
            return Err(format!("Step {position} may depend only on steps before it."));
        }
    }
    Ok(plan)
}
