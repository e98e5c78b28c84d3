//! Puts the reply together. A model may explain, but only code says what was done, what was not,
//! and what failed.

use super::{
    Briefing,
    claims::{self, Claim},
    delegate::Handover,
    execute::{StepOutcome, StepResult},
    plan::{Plan, Step},
    prose,
};
use crate::{
    agents::{self, COMPOSER, Unanswered},
    domain::{Effect, RunState, Text},
    llm::{Reply, Stop},
    tools::{self, Record, Verdict, Work},
};

pub struct Answer {
    pub text: Text,
    pub state: RunState,
    /// The lines of `text` that say what was not done.
    pub notices: String,
}

impl Answer {
    pub fn failed(text: Text) -> Self {
        Self { notices: text.body.clone(), text, state: RunState::Failed }
    }
}

impl From<Text> for Answer {
    fn from(text: Text) -> Self {
        Self { text, state: RunState::Done, notices: String::new() }
    }
}

/// The answer of a run that failed before it could do anything.
pub fn failure(why: Unanswered) -> Answer {
    let notice = format!("Sorry, I couldn't do that: {why}. Nothing was changed.");
    Answer::failed(Text::trusted(notice))
}

/// The answer of a run that keeps breaking down, with whatever it did get done.
pub fn gave_up(work: &Work) -> Answer {
    let calls = tools::records(&work.journal.entries(), "").unwrap_or_default();
    let notice =
        Text::trusted("Sorry, something went wrong on my side and I couldn't finish that.");
    Answer::failed(Text::join([notice, shown(&calls)], "\n"))
}

pub async fn answer(
    work: &Work,
    briefing: &Briefing,
    plan: &Plan,
    results: &[StepResult],
) -> anyhow::Result<Answer> {
    let said = match (results, said_by(results)) {
        ([only], said) if only.handover.is_none() => said.concat(),
        ([_, ..], said) if said.is_empty() => String::new(),
        (_, said) => match composed(work, briefing, plan, results).await? {
            Ok(words) => words,
            Err(why) if results.is_empty() => return Ok(failure(why)),
            Err(_) => said.join("\n"),
        },
    };
    let calls: Vec<_> = results.iter().flat_map(|result| result.calls.clone()).collect();
    let any_call = |verdict| calls.iter().any(|call| call.verdict == verdict);
    let acted = any_call(Verdict::Changed) || any_call(Verdict::Asked);
    let steps = || plan.steps.iter().zip(results);
    let meant_to_act = claims::asks_for_change(&briefing.request)
        || steps().any(|(step, result)| came_to_nothing(step, result))
        || (!any_call(Verdict::Read) && claims::claims_action(&said));

    let least = if acted || meant_to_act { Claim::Impersonal } else { Claim::Personal };
    let words = claims::without_claims(&said, least);
    let shown = shown(&calls);
    let mut notices: Vec<_> = steps().filter_map(|(step, result)| failed(step, result)).collect();
    let state = if notices.is_empty() { RunState::Done } else { RunState::Failed };
    notices.splice(..0, steps().filter_map(|(step, result)| taken_back(step, result)));
    if acted {
        let idle = steps().filter(|(step, result)| came_to_nothing(step, result));
        notices.extend(idle.map(|(step, _)| format!("The {} step changed nothing.", title(step))));
    } else if meant_to_act || (words != said && shown.body.is_empty()) {
        notices.push("Nothing was changed.".into());
        notices.extend(work.mode.forbids(&Effect::Change(1)).map(String::from));
    }

    let untrusted = work.run.untrusted || results.iter().any(|result| result.trust.is_untrusted());
    let notices = notices.join("\n");
    let parts = [Text::marked(words, untrusted), shown, Text::trusted(&notices)];
    let text = Text::join(parts, "\n");
    Ok(if text.body.is_empty() {
        failure(Unanswered::Unusable)
    } else {
        Answer { text, state, notices }
    })
}

async fn composed(
    work: &Work,
    briefing: &Briefing,
    plan: &Plan,
    results: &[StepResult],
) -> anyhow::Result<Result<String, Unanswered>> {
    let mut prompt = briefing.prompt();
    for (step, result) in plan.steps.iter().zip(results) {
        prompt += &format!("\n\nResult of {} ({}):\n{}", step.agent, step.task, result.report());
    }
    if !plan.final_response_hint.is_empty() {
        prompt += &format!("\n\nThe reply should cover: {}", plan.final_response_hint);
    }
    if results.iter().any(|result| result.handover.is_some()) {
        prompt += "\n\nGive a delegate's answer in plain words, and any finished piece in full.";
    }
    let reply = ask(work, prompt).await?;
    Ok(reply.and_then(|reply| match (reply.stop, prose::fit_to_send(&reply.text)) {
        (Stop::Done, words) if !words.is_empty() => Ok(words),
        (Stop::Refused, _) => Err(Unanswered::Declined),
        _ => Err(Unanswered::Unusable),
    }))
}

/// Asks the composer, in the voice of the run's agent.
pub(super) async fn ask(work: &Work, prompt: String) -> anyhow::Result<Result<Reply, Unanswered>> {
    let mut request = COMPOSER.request(prompt);
    request.system += &agents::voice(&work.agent);
    agents::ask(work, "compose", &COMPOSER, &request).await
}

fn said_by(results: &[StepResult]) -> Vec<&str> {
    let said = results.iter().filter_map(|result| match &result.outcome {
        StepOutcome::Said(words) => Some(words.as_str()),
        StepOutcome::Failed(_) | StepOutcome::Skipped => None,
    });
    said.collect()
}

/// The receipts, lists, links and questions that code wrote. Of two alike, the later stands.
fn shown(calls: &[Record]) -> Text {
    let all: Vec<_> = calls.iter().map(|call| (call.verdict, &call.outcome.shown)).collect();
    let stands = |&(at, it): &(usize, &(Verdict, &Text))| {
        it.0 != Verdict::Read || !all[at + 1..].contains(it)
    };
    Text::join(all.iter().enumerate().filter(stands).map(|(_, it)| it.1.clone()), "\n")
}

/// Whether a step ended without one tool call that worked, although it tried or had to.
fn came_to_nothing(step: &Step, result: &StepResult) -> bool {
    let needs_tools = agents::specialist(&step.agent).is_some_and(|agent| agent.works_by_tools);
    matches!(result.outcome, StepOutcome::Said(_))
        && (needs_tools || !result.calls.is_empty())
        && result.calls.iter().all(|call| call.verdict == Verdict::Refused)
}

fn failed(step: &Step, result: &StepResult) -> Option<String> {
    match result.outcome {
        StepOutcome::Said(_) => None,
        StepOutcome::Failed(why) => {
            Some(format!("Sorry, I couldn't finish the {} step: {why}.", title(step)))
        }
        StepOutcome::Skipped => {
            Some(format!("I skipped the {} step, which depended on it.", title(step)))
        }
    }
}

fn taken_back(step: &Step, result: &StepResult) -> Option<String> {
    let Some(Handover::TakenBack(why)) = result.handover else { return None };
    Some(format!("The {} agent could not finish: {why}. I did what I could myself.", step.agent))
}

fn title(step: &Step) -> &str {
    step.agent.trim_end_matches("-agent")
}
