//! Puts the reply together. A model may explain, but only code says what was done, what was not,
//! and what failed.

use super::{
    answer::Answer, assignment::Assignment, execute::StepResult, notices::Ended, steps::Plan,
};
use crate::{
    base::{RunState, Text},
    engine::{
        agent::{self, COMPOSER, StepOutcome, Unanswered},
        reply::{PartKind, Reply},
        run::{self, JournalPath, Work},
        tool::{self, CallStatus, Record},
    },
    llm::Stop,
};

/// What models say when they have nothing to add to a receipt.
pub const FILLER: &str = "Done.";

pub async fn answer(
    work: &Work,
    assignment: &Assignment,
    plan: &Plan,
    results: &[StepResult],
) -> anyhow::Result<Answer> {
    let ended = Ended { work, assignment, plan, results };
    let heard: Vec<_> = (0..results.len()).map(|at| !is_silenced(plan, results, at)).collect();
    let speakers = || ended.steps().zip(&heard).filter(|(_, heard)| **heard).map(|(it, _)| it);

    let prose: Vec<_> = speakers().filter_map(|(_, result)| prose(result)).collect();
    let notices = ended.notices();
    let went_well = results.iter().all(|it| it.is_usable()) && notices.is_empty();
    let words = match prose.as_slice() {
        _ if ended.has_overlooked_change() => String::new(),
        [] if results.is_empty() => match joined(ended).await? {
            Ok(words) => words,
            Err(why) => return Ok(Answer::failure(why)),
        },
        // After a step has fallen short, a composer might smooth that over.
        [_, _, ..] if went_well => joined(ended).await?.unwrap_or_else(|_| prose.join("\n")),
        _ => prose.join("\n"),
    };

    let calls = results.iter().zip(&heard).flat_map(|(result, heard)| to_show(result, *heard));
    let calls: Vec<_> = calls.collect();
    let shown = tool::shown(&calls);
    let untrusted = work.run.untrusted || results.iter().any(|result| result.trust.is_untrusted());
    let marked = |words: &str| Text::marked(words, untrusted);
    let mut reply =
        shown.only(|kind| *kind != PartKind::List).with(PartKind::Answer, marked(&words));
    for (_, result) in speakers() {
        match &result.outcome {
            StepOutcome::Question(words) => reply.push(PartKind::Question, marked(words)),
            StepOutcome::Cannot(words) => reply.push(PartKind::Answer, marked(words)),
            _ => {}
        }
    }
    let reply = reply.and(shown.only(|kind| *kind == PartKind::List)).and(notices);
    if reply.is_empty() && heard.contains(&true) && !run::has_invited(work) {
        return Ok(wordless(results, untrusted));
    }
    Ok(Answer {
        reply,
        state: if ended.has_failed() { RunState::Failed } else { RunState::Done },
        agent: author(ended),
        mentions: tool::mentions(&calls),
    })
}

/// Asks the composer, in the voice of the run's agent.
pub async fn ask(work: &Work, prompt: String) -> anyhow::Result<Result<String, Unanswered>> {
    let mut request = COMPOSER.request(prompt);
    request.system += &agent::voice(&work.agent);
    let reply = agent::ask(work, &JournalPath::named("compose"), &COMPOSER, &request).await?;
    Ok(reply.and_then(|reply| {
        match (reply.stop, agent::fit_to_send(&work.services, &reply.text)) {
            (Stop::Done, words) if !words.is_empty() => Ok(words),
            (Stop::Refused, _) => Err(Unanswered::Declined),
            _ => Err(Unanswered::Unusable),
        }
    }))
}

async fn joined(ended: Ended<'_>) -> anyhow::Result<Result<String, Unanswered>> {
    let mut prompt = ended.assignment.briefing.prompt();
    for (step, result) in ended.steps() {
        prompt += &format!("\n\nResult of {} ({}):\n{}", step.agent, step.task, result.report());
    }
    if !ended.plan.final_response_hint.is_empty() {
        prompt += &format!("\n\nThe reply should cover: {}", ended.plan.final_response_hint);
    }
    ask(ended.work, prompt).await
}

/// A step's calls, without lists that its own changes made stale. Unless `heard`, its reads are
/// dropped too. Receipts are always kept.
fn to_show(result: &StepResult, heard: bool) -> Vec<Record> {
    let mut calls = result.calls.clone();
    calls.retain(|call| heard || call.status != CallStatus::Read);
    let last_change = calls.iter().rposition(Record::alters).unwrap_or_default();
    for Record { outcome, .. } in &mut calls[..last_change] {
        outcome.shown = outcome.shown.only(|kind| *kind != PartKind::List);
    }
    calls
}

fn prose(result: &StepResult) -> Option<&str> {
    match &result.outcome {
        StepOutcome::Said(words) if !words.is_empty() && words != FILLER => Some(words),
        _ => None,
    }
}

/// Whether the step ended silent, or served only steps that did.
fn is_silenced(plan: &Plan, results: &[StepResult], at: usize) -> bool {
    let mut dependants = plan.dependants(at).peekable();
    results[at].outcome == StepOutcome::Silent
        || (dependants.peek().is_some() && dependants.all(|it| is_silenced(plan, results, it)))
}

/// For steps that left nothing to send.
fn wordless(results: &[StepResult], untrusted: bool) -> Answer {
    let mut calls = results.iter().flat_map(|result| &result.calls);
    if calls.any(|call| call.status == CallStatus::Changed) {
        return PartKind::Notice
            .saying("I changed that and changed it back, so all is as it was.")
            .into();
    }
    match results.iter().any(|it| it.outcome == StepOutcome::Said(FILLER.into())) {
        true => Reply::from(Text::marked(FILLER, untrusted)).into(),
        false => Answer::failure(Unanswered::Unusable),
    }
}

/// The specialist that asked a question, or else the only one that spoke.
fn author(ended: Ended<'_>) -> Option<String> {
    let specialists = || ended.steps().filter(|(_, result)| result.handover.is_none());
    let asker = specialists().find(|(_, it)| matches!(it.outcome, StepOutcome::Question(_)));
    let speakers: Vec<_> = specialists().filter(|(_, result)| prose(result).is_some()).collect();
    let speaker = if let [only] = speakers[..] { Some(only) } else { None };
    asker.or(speaker).map(|(step, _)| step.agent.clone())
}
