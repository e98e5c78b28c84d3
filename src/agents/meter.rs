//! The one place where a model is called, so that every call is bounded in time and recorded.

use serde::{Deserialize, Serialize};
use tokio::time::{Instant, timeout_at};

use super::Agent;
use crate::{
    domain::{PersonId, RunId},
    llm::{Reply, Request},
    services::Services,
    store::model_calls::{self, ModelCall},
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
    let started = Instant::now();
    if started >= payer.deadline {
        return Ok(Err(Unanswered::OutOfTime));
    }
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

    let usage = answer.as_ref().map(|reply| reply.usage).unwrap_or_default();
    let count = |n: u32| i32::try_from(n).unwrap_or(i32::MAX);
    let call = ModelCall {
        person: payer.person,
        run: payer.run,
        path,
        agent: agent.name,
        model: answer.as_ref().map_or(models.name(agent.tier), |reply| &reply.model),
        failed: answer.is_err(),
        input_tokens: count(usage.input),
        output_tokens: count(usage.output),
        cache_read_tokens: count(usage.cache_read),
        cache_write_tokens: count(usage.cache_write),
        milliseconds: started.elapsed().as_millis().try_into().unwrap_or(i32::MAX),
        at: payer.services.clock.now(),
    };
    model_calls::insert(&mut *payer.services.conn().await?, &call).await?;
    Ok(answer)
}
