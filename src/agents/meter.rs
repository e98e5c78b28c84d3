//! The one place where a model is called, so that every call is bounded in time and in cost, and
//! recorded.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::time::{Instant, timeout_at};

use super::Agent;
use crate::{
    budget::{self, Admission, Reached},
    domain::{PersonId, RunId},
    llm::{Reply, Request, Usage},
    services::Services,
    store::{
        budgets::Hold,
        model_calls::{self, ModelCall},
    },
    telemetry,
    tools::Work,
};

/// Why an agent gave nothing to use. It reads as the end of a sentence to the person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Unanswered {
    #[error("the model is not answering")]
    Unavailable,
    #[error("it took too long")]
    OutOfTime,
    #[error("it needed more work than I allow for one request")]
    OverLimit,
    #[error("the budget ran out")]
    OverBudget(Reached),
    #[error("its server is not connected")]
    Offline,
    #[error("this thread's agent cannot use it. Send /agent general")]
    NotAllowed,
    #[error("the model declined")]
    Declined,
    #[error("the model's answer was cut off or unusable")]
    Unusable,
}

/// Whom a call is counted against, and how long it may take.
pub struct Payer<'a> {
    pub services: &'a Services,
    pub person: PersonId,
    pub run: Option<RunId>,
    pub deadline: Instant,
}

impl<'a> From<&'a Work> for Payer<'a> {
    fn from(work: &'a Work) -> Self {
        let (person, run) = (work.run.person, Some(work.run.id));
        Self { services: &work.services, person, run, deadline: work.deadline }
    }
}

/// Asks the model, unless the journal already holds its reply under `path`.
pub async fn ask(
    work: &Work,
    path: &str,
    agent: &Agent<'_>,
    request: &Request,
) -> anyhow::Result<Result<Reply, Unanswered>> {
    ask_by(work.deadline, work, path, agent, request).await
}

/// As [`ask`], with an earlier deadline than the run's.
pub(super) async fn ask_by(
    deadline: Instant,
    work: &Work,
    path: &str,
    agent: &Agent<'_>,
    request: &Request,
) -> anyhow::Result<Result<Reply, Unanswered>> {
    if let Some(reply) = work.journal.get(path)? {
        return Ok(Ok(reply));
    }
    let answer = ask_once(&Payer { deadline, ..work.into() }, path, agent, request).await?;
    if let Ok(reply) = &answer {
        let (tx, _) = work.begin().await?;
        work.journal.commit(tx, path, reply).await?;
    }
    Ok(answer)
}

/// Asks the model without the journal, for a reply that no effect depends on.
pub async fn ask_once(
    payer: &Payer<'_>,
    path: &str,
    agent: &Agent<'_>,
    request: &Request,
) -> anyhow::Result<Result<Reply, Unanswered>> {
    let Some(models) = &payer.services.models else { return Ok(Err(Unanswered::Unavailable)) };
    if Instant::now() >= payer.deadline {
        return Ok(Err(Unanswered::OutOfTime));
    }
    let (services, model) = (payer.services, models.name(agent.tier));
    let hold = Hold {
        person: payer.person,
        run: payer.run,
        day: services.clock.now().date_naive(),
        agent: agent.name,
        model,
        amount: budget::cost(&services.config, model, budget::estimate(request)),
    };
    let _in_flight = match services.budget.admit(&hold, payer.deadline).await? {
        Admission::Admitted(in_flight) => in_flight,
        Admission::Refused(reached) => return Ok(Err(Unanswered::OverBudget(reached))),
        Admission::TooLate => return Ok(Err(Unanswered::OutOfTime)),
    };

    let started = Instant::now();
    let answer = match timeout_at(payer.deadline, models.complete(agent.tier, request)).await {
        Ok(Ok(reply)) => Ok(reply),
        Ok(Err(error)) => {
            tracing::warn!(agent = agent.name, "{error}");
            Err(Unanswered::Unavailable)
        }
        Err(_) => {
            tracing::warn!(agent = agent.name, "the model missed its deadline");
            Err(Unanswered::OutOfTime)
        }
    };
    record(services, &hold, path, answer.as_ref().ok(), started.elapsed()).await?;
    Ok(answer)
}

async fn record(
    services: &Services,
    hold: &Hold<'_>,
    path: &str,
    reply: Option<&Reply>,
    took: Duration,
) -> sqlx::Result<()> {
    let model = reply.map_or(hold.model, |reply| &reply.model);
    let usage = reply.map(|reply| reply.usage).unwrap_or_default();
    let Usage { input, output, cache_read, cache_write } = usage;
    let tokens = reply.map(|_| [input, output, cache_read, cache_write]);
    telemetry::model_called(hold.agent, model, tokens, took);

    let count = |n: u32| i32::try_from(n).unwrap_or(i32::MAX);
    let call = ModelCall {
        path,
        model,
        failed: reply.is_none(),
        input_tokens: count(input),
        output_tokens: count(output),
        cache_read_tokens: count(cache_read),
        cache_write_tokens: count(cache_write),
        cost: budget::cost(&services.config, model, usage),
        milliseconds: took.as_millis().try_into().unwrap_or(i32::MAX),
        at: services.clock.now(),
    };
    model_calls::settle(&mut *services.conn().await?, hold, &call).await
}
