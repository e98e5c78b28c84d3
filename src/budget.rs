//! Caps on spending, which hold across copies and under parallel runs. A model call first sets
//! aside what it may cost, and starts only while what is spent and set aside is under every cap.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use chrono::{DateTime, Days, NaiveTime, Utc};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep};

use crate::{
    config::{BudgetSettings, Config, Price},
    domain::{Cap, Money, RunId},
    llm::{Message, Request, Usage},
    store::{
        batch::Batches,
        budgets::{self, Caps, Hold, Holding, Obstacle},
    },
};

/// Generous, as English takes about four.
const BYTES_A_TOKEN: usize = 3;
/// A photo takes fewer and a long PDF more.
const TOKENS_A_FILE: usize = 5000;
/// Opus at 16 kbit/s, as voice notes have it. Other formats come out longer than they are.
const BYTES_A_MINUTE: f64 = 120_000.0;
/// Time past a call's deadline in which it is recorded.
const SETTLING: Duration = Duration::from_secs(5);
const FIRST_PAUSE: Duration = Duration::from_millis(25);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// A cap that has been reached.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reached {
    pub cap: Cap,
    pub amount: Money,
}

pub enum Admission<'a> {
    /// Keep it until the call has been recorded.
    Admitted(InFlight<'a>),
    Refused(Reached),
    /// Other calls held the last of a budget until the deadline.
    TooLate,
}

pub struct Budget {
    batches: Batches,
    caps: Caps,
    /// What each run's calls hold. A run has one holder, so no other copy needs to know.
    held_by_runs: Mutex<HashMap<RunId, i64>>,
}

/// One call's share of its run's cap.
pub struct InFlight<'a> {
    budget: &'a Budget,
    run: Option<RunId>,
    amount: Money,
}

impl Budget {
    pub async fn open(batches: Batches, settings: &BudgetSettings) -> sqlx::Result<Self> {
        let mut conn = batches.pool().acquire().await?;
        budgets::set_sms_price(&mut conn, settings.prices.sms_segment).await?;
        let caps = Caps { run: settings.run, daily: settings.daily, total: settings.total_daily };
        Ok(Self { batches, caps, held_by_runs: Mutex::default() })
    }

    /// Takes the hold. While only calls in flight are in its way, it waits to see what they cost.
    pub async fn admit(&self, hold: &Hold, deadline: Instant) -> anyhow::Result<Admission<'_>> {
        let mut pause = FIRST_PAUSE;
        loop {
            let (in_flight, run_held) = self.join_run(hold);
            let lasting = deadline.saturating_duration_since(Instant::now()) + SETTLING;
            let holding = Holding { hold: hold.clone(), lasting, run_held, caps: self.caps };
            match self.batches.submit(holding).await? {
                None => return Ok(Admission::Admitted(in_flight)),
                Some(Obstacle { cap, amount, crowded: false }) => {
                    return Ok(Admission::Refused(Reached { cap, amount }));
                }
                Some(_) if Instant::now() + pause >= deadline => return Ok(Admission::TooLate),
                Some(_) => drop(in_flight),
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    /// Also returns what the run held before.
    fn join_run(&self, &Hold { run, estimate: amount, .. }: &Hold) -> (InFlight<'_>, Money) {
        let before = run.map_or(0, |run| {
            let mut runs = self.runs();
            let held = runs.entry(run).or_default();
            std::mem::replace(held, *held + amount.0)
        });
        (InFlight { budget: self, run, amount }, Money(before))
    }

    fn runs(&self) -> MutexGuard<'_, HashMap<RunId, i64>> {
        self.held_by_runs.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        let Some(run) = self.run else { return };
        let mut runs = self.budget.runs();
        let left = runs.remove(&run).unwrap_or_default() - self.amount.0;
        if left > 0 {
            runs.insert(run, left);
        }
    }
}

/// When the daily caps next start afresh.
pub fn renewal(now: DateTime<Utc>) -> DateTime<Utc> {
    (now.date_naive() + Days::new(1)).and_time(NaiveTime::MIN).and_utc()
}

/// Rounded up, so that no call to a priced model is free.
pub fn cost(config: &Config, model: &str, usage: Usage) -> Money {
    let Price { input, output, cache_read, cache_write } =
        config.known_price(model).unwrap_or(config.budgets.prices.unlisted);
    let millionths = f64::from(usage.input) * input
        + f64::from(usage.output) * output
        + f64::from(usage.cache_read) * cache_read
        + f64::from(usage.cache_write) * cache_write;
    Money(millionths.ceil() as i64)
}

/// The cost of transcribing `bytes`, which is nothing on a server that needs no key.
pub fn voice_cost(config: &Config, bytes: usize) -> Money {
    let endpoint = config.models.transcription_endpoint();
    let is_billed = endpoint.is_some_and(|endpoint| endpoint.api_key.is_some());
    let minutes = if is_billed { bytes as f64 / BYTES_A_MINUTE } else { 0.0 };
    Money((minutes * config.budgets.prices.voice_minute.0 as f64).ceil() as i64)
}

/// What `request` would use if nothing were cached and the answer took all its room.
pub fn estimate(request: &Request) -> Usage {
    let tools = request.tools.iter().map(|it| it.description.len() + it.schema.to_string().len());
    let messages = request.messages.iter().map(|message| match message {
        Message::User { text, media } => text.len() + media.len() * TOKENS_A_FILE * BYTES_A_TOKEN,
        Message::Assistant(reply) => reply.usage.output as usize * BYTES_A_TOKEN,
        Message::ToolResults(results) => results.iter().map(|result| result.content.len()).sum(),
    });
    let bytes = request.system.len() + tools.chain(messages).sum::<usize>();
    let input = (bytes / BYTES_A_TOKEN).try_into().unwrap_or(u32::MAX);
    Usage { input, output: request.max_tokens, ..Usage::default() }
}
