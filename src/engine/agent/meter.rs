//! The one place where a model is called, so that every call is bounded in time and in cost, and
//! recorded.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::time::{Instant, timeout_at};

use super::definitions::Agent;
use crate::{
    base::{Money, PersonId, ToWords, Words, telemetry},
    channels::Download,
    connectors::web::{SearchError, Searcher},
    engine::{
        budget::{self, Admission, Hold, InFlight, ModelCall, Reached, RunHolds},
        run::{JournalPath, Progress, Work},
        services::Services,
    },
    llm::{
        Attempts, Embedder, HostedSearch, ModelError, ModelFailure, Reply, Request, SearchQuery,
        SearchResults, Usage,
    },
};

/// The agent under which searches are listed in the costs.
pub const SEARCH: &str = "web-search";

/// Why an agent gave no usable answer. Its words are the end of a sentence to the person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[error("{}", self.to_words())]
pub enum Unanswered {
    Unavailable,
    OutOfTime,
    OverLimit,
    OverBudget(Reached),
    Offline,
    NotAllowed,
    Declined,
    Unusable,
}

impl ToWords for Unanswered {
    fn to_words(&self) -> Words {
        match self {
            Self::Unavailable => phrase!(unanswered_unavailable),
            Self::OutOfTime => phrase!(unanswered_out_of_time),
            Self::OverLimit => phrase!(unanswered_over_limit),
            Self::OverBudget(_) => phrase!(unanswered_over_budget),
            Self::Offline => phrase!(unanswered_offline),
            Self::NotAllowed => phrase!(unanswered_not_allowed),
            Self::Declined => phrase!(unanswered_declined),
            Self::Unusable => phrase!(unanswered_unusable),
        }
    }
}

/// Whom a call is counted against, and how long it may take.
pub struct Payer<'a> {
    pub services: &'a Services,
    pub person: PersonId,
    pub run: Option<&'a RunHolds>,
    pub deadline: Instant,
}

impl<'a> From<&'a Work> for Payer<'a> {
    fn from(work: &'a Work) -> Self {
        let (person, run) = (work.run.person, Some(&work.holds));
        Self { services: &work.services, person, run, deadline: work.deadline }
    }
}

impl<'a> Payer<'a> {
    fn hold(&self, agent: &str, model: &str, estimate: Money) -> Hold {
        let day = self.services.clock.now().date_naive();
        Hold {
            person: self.person,
            run: self.run.map(|holds| holds.run),
            day,
            agent: agent.into(),
            model: model.into(),
            estimate,
        }
    }

    async fn admit(&self, hold: &Hold) -> anyhow::Result<Result<InFlight<'a>, Unanswered>> {
        Ok(match self.services.budget.admit(hold, self.run, self.deadline).await? {
            Admission::Admitted(in_flight) => Ok(in_flight),
            Admission::Refused(reached) => Err(Unanswered::OverBudget(reached)),
            Admission::TooLate => Err(Unanswered::OutOfTime),
        })
    }
}

struct Bill<'a> {
    model: &'a str,
    /// `None` if the call failed.
    usage: Option<Usage>,
    cost: Money,
    error: Option<String>,
}

impl<'a> Bill<'a> {
    /// A provider has probably billed the `input` of a call that timed out. To charge the output as
    /// well would let an outage use up a person's day. Any other failure costs nothing.
    fn of_failure(hold: &'a Hold, error: &ModelFailure, input: Money) -> Self {
        let cost = if error.cause == ModelError::TimedOut { input } else { Money(0) };
        Self { model: &hold.model, usage: None, cost, error: Some(error.for_operator()) }
    }
}

/// Asks the model, unless the journal already holds its reply under `path`.
pub async fn ask(
    work: &Work,
    path: &JournalPath,
    agent: &Agent<'_>,
    request: &Request,
) -> anyhow::Result<Result<Reply, Unanswered>> {
    ask_by(work.deadline, work, path, agent, request).await
}

/// As [`ask`], with an earlier deadline than the run's.
pub(super) async fn ask_by(
    deadline: Instant,
    work: &Work,
    path: &JournalPath,
    agent: &Agent<'_>,
    request: &Request,
) -> anyhow::Result<Result<Reply, Unanswered>> {
    if let Some(reply) = work.journal.get(path)? {
        return Ok(Ok(reply));
    }
    work.save().await?;
    let answer = ask_once(&Payer { deadline, ..work.into() }, path, agent, request).await?;
    if let Ok(reply) = &answer {
        work.note(Progress::entry(path, reply)?).await;
    }
    Ok(answer)
}

/// Asks the model without the journal, for a reply that no effect depends on.
pub async fn ask_once(
    payer: &Payer<'_>,
    path: &JournalPath,
    agent: &Agent<'_>,
    request: &Request,
) -> anyhow::Result<Result<Reply, Unanswered>> {
    let Some(models) = &payer.services.models else { return Ok(Err(Unanswered::Unavailable)) };
    if Instant::now() >= payer.deadline {
        return Ok(Err(Unanswered::OutOfTime));
    }
    let (services, model) = (payer.services, models.name(agent.tier));
    let hold = payer.hold(
        agent.name,
        model,
        budget::cost(&services.config, model, budget::estimate(request)),
    );
    let _in_flight = match payer.admit(&hold).await? {
        Ok(in_flight) => in_flight,
        Err(why) => return Ok(Err(why)),
    };

    let (started, attempts) = (Instant::now(), Attempts::default());
    let asking = attempts.watch(Box::pin(models.complete(agent.tier, request)));
    let answer = timeout_at(payer.deadline, asking).await;
    let why = if answer.is_ok() { Unanswered::Unavailable } else { Unanswered::OutOfTime };
    let answer = answer.unwrap_or(Err(ModelError::TimedOut.into()));
    let bill = match &answer {
        Ok(Reply { model, usage, .. }) => Bill {
            model,
            usage: Some(*usage),
            cost: budget::cost(&services.config, model, *usage),
            error: None,
        },
        Err(error) => {
            tracing::warn!(agent = agent.name, "{error}");
            let input = Usage { output: 0, ..budget::estimate(request) };
            Bill::of_failure(&hold, error, budget::cost(&services.config, model, input))
        }
    };
    record(services, &hold, path, bill, attempts, started.elapsed()).await?;
    Ok(answer.map_err(|_| why))
}

/// The words of a voice note. `None` if they cannot be had, or a cap has been reached.
pub async fn transcribe(work: &Work, voice: &Download) -> anyhow::Result<Option<String>> {
    let (services, payer) = (&*work.services, Payer::from(work));
    let Some(transcriber) = &services.transcriber else {
        tracing::warn!("a voice note needs OPENAI_API_KEY or TRANSCRIPTION_BASE_URL");
        return Ok(None);
    };
    let cost = budget::voice_cost(&services.config, voice.bytes.len());
    let hold = payer.hold("transcriber", &transcriber.model, cost);
    let Ok(_in_flight) = payer.admit(&hold).await? else { return Ok(None) };

    let (started, attempts) = (Instant::now(), Attempts::default());
    let hearing =
        attempts.watch(Box::pin(transcriber.transcribe(&voice.bytes, voice.content_type)));
    let heard =
        timeout_at(work.deadline, hearing).await.unwrap_or(Err(ModelError::TimedOut.into()));
    let bill = match &heard {
        Ok(_) => Bill { model: &hold.model, usage: Some(Usage::default()), cost, error: None },
        Err(error) => {
            tracing::warn!("cannot transcribe: {error}");
            Bill::of_failure(&hold, error, cost)
        }
    };
    let path = JournalPath::named("transcribe");
    record(services, &hold, &path, bill, attempts, started.elapsed()).await?;
    Ok(heard.ok())
}

/// Runs `embedding`, which gives `texts` to `embedder`, as a call that counts toward the caps.
/// `None` if it fails, or a cap has been reached. A local model is neither held nor recorded.
pub async fn embed<T>(
    payer: &Payer<'_>,
    embedder: &Embedder,
    texts: &[&str],
    embedding: impl Future<Output = Option<T>>,
) -> anyhow::Result<Option<T>> {
    let Some(model) = embedder.remote_model() else { return Ok(embedding.await) };
    let (usage, cost) = budget::embedding_estimate(&payer.services.config, model, texts);
    let hold = payer.hold("embedder", model, cost);
    let Ok(_in_flight) = payer.admit(&hold).await? else { return Ok(None) };

    let started = Instant::now();
    let embedded = embedding.await;
    let bill = match embedded.is_some() {
        true => Bill { model, usage: Some(usage), cost, error: None },
        false => Bill { model, usage: None, cost: Money(0), error: None },
    };
    let path = JournalPath::named("embed");
    record(payer.services, &hold, &path, bill, Attempts::default(), started.elapsed()).await?;
    Ok(embedded)
}

/// Searches the web, as a call that counts toward the caps.
pub async fn search(
    work: &Work,
    path: &JournalPath,
    searcher: &Searcher,
    query: &SearchQuery<'_>,
) -> anyhow::Result<Result<Result<SearchResults, SearchError>, Unanswered>> {
    let (services, payer) = (&*work.services, Payer::from(work));
    let cost = |usage, searches| budget::search_cost(&services.config, searcher, usage, searches);
    let hold = payer.hold(SEARCH, searcher.name(), cost(HostedSearch::ESTIMATE, 1));
    let _in_flight = match payer.admit(&hold).await? {
        Ok(in_flight) => in_flight,
        Err(why) => return Ok(Err(why)),
    };

    let (started, attempts) = (Instant::now(), Attempts::default());
    let searching = attempts.watch(Box::pin(searcher.search(query)));
    // The gate drops a call at the run's deadline, and this one must be recorded first.
    let found = timeout_at(work.deadline - Duration::from_secs(1), searching).await;
    let found = found.unwrap_or(Err(SearchError::Model(ModelError::TimedOut.into())));
    let model = &hold.model;
    let bill = match &found {
        Ok(SearchResults { usage, searches, .. }) => {
            Bill { model, usage: Some(*usage), cost: cost(*usage, *searches), error: None }
        }
        Err(error) => {
            tracing::warn!("cannot search: {error}");
            match error {
                SearchError::Model(failure) => Bill::of_failure(&hold, failure, hold.estimate),
                SearchError::Billed { failure, usage, searches } => {
                    let (cost, error) = (cost(*usage, *searches), Some(failure.for_operator()));
                    Bill { model, usage: None, cost, error }
                }
                _ => Bill { model, usage: None, cost: Money(0), error: Some(error.to_string()) },
            }
        }
    };
    record(services, &hold, &path.child("search"), bill, attempts, started.elapsed()).await?;
    Ok(Ok(found))
}

async fn record(
    services: &Services,
    hold: &Hold,
    path: &JournalPath,
    Bill { model, usage, cost, error }: Bill<'_>,
    attempts: Attempts,
    took: Duration,
) -> anyhow::Result<()> {
    let failed = usage.is_none();
    let Usage { input, output, cache_read, cache_write } = usage.unwrap_or_default();
    let tokens = (!failed).then_some([input, output, cache_read, cache_write]);
    telemetry::model_called(&hold.agent, model, tokens, took);

    let count = |n: u32| i32::try_from(n).unwrap_or(i32::MAX);
    let call = ModelCall {
        hold: hold.clone(),
        path: path.to_string(),
        answered_by: model.into(),
        failed,
        // These two are shown only on a run's page.
        error: error.filter(|_| hold.run.is_some()),
        attempts: if hold.run.is_some() { attempts.finish() } else { Vec::new() },
        input_tokens: count(input),
        output_tokens: count(output),
        cache_read_tokens: count(cache_read),
        cache_write_tokens: count(cache_write),
        cost,
        milliseconds: took.as_millis().try_into().unwrap_or(i32::MAX),
        at: services.clock.now(),
    };
    services.batches.submit(call).await
}
