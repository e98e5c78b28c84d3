//! A model call first holds what it may cost, and its record later releases the hold.
//!
//! Holding takes two round trips and no lock: read the balances, then write the holds that the
//! rules allow. The write fails if other copies have meanwhile held enough to change a ruling, and
//! the batch then starts again.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering},
    },
    time::Duration,
};

use anyhow::Result;
use sqlx::PgPool;
use tokio::time::{Instant, sleep};

use super::{
    budgets::{self, Balance, Balances},
    days,
    ledger::{self, Amounts, LedgerLine},
    model_calls::{Hold, ModelCall},
    rules::{self, Account, Reached, Ruling},
};
use crate::{
    base::{Cap, Money, PersonId, RunId, config::BudgetSettings},
    db::{Batched, Batches, IfLocked},
};

/// Extra time after a call's deadline for recording it.
const SETTLING: Duration = Duration::from_secs(5);
const FIRST_PAUSE: Duration = Duration::from_millis(25);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

pub enum Admission<'a> {
    /// Keep it until the call has been recorded.
    Admitted(InFlight<'a>),
    Refused(Reached),
    /// Other calls held the last of a budget until the deadline.
    TooLate,
}

/// The money held by one run's calls. Kept in memory, as only one copy works on a run.
pub struct RunHolds {
    pub run: RunId,
    held: AtomicI64,
}

impl RunHolds {
    pub fn new(run: RunId) -> Self {
        Self { run, held: AtomicI64::new(0) }
    }
}

/// One call's share of its run's cap.
pub struct InFlight<'a> {
    run: Option<&'a RunHolds>,
    amount: Money,
}

impl<'a> InFlight<'a> {
    /// Also returns what the run held before.
    fn join(run: Option<&'a RunHolds>, amount: Money) -> (Self, Money) {
        let before = run.map_or(0, |run| run.held.fetch_add(amount.0, Ordering::SeqCst));
        (Self { run, amount }, Money(before))
    }
}

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        if let Some(run) = self.run {
            run.held.fetch_sub(self.amount.0, Ordering::SeqCst);
        }
    }
}

pub struct Budget {
    batches: Batches,
    settings: Arc<BudgetSettings>,
}

impl Budget {
    pub async fn open(batches: Batches, settings: &BudgetSettings) -> sqlx::Result<Self> {
        let mut conn = batches.pool().acquire().await?;
        budgets::set_text_prices(&mut conn, settings.prices.texts).await?;
        Ok(Self { batches, settings: Arc::new(settings.clone()) })
    }

    /// Takes the hold. If only calls in flight block it, waits for their real cost.
    pub async fn admit<'a>(
        &self,
        hold: &Hold,
        run: Option<&'a RunHolds>,
        deadline: Instant,
    ) -> Result<Admission<'a>> {
        let mut pause = FIRST_PAUSE;
        loop {
            let (in_flight, run_held) = InFlight::join(run, hold.estimate);
            let lasting = deadline.saturating_duration_since(Instant::now()) + SETTLING;
            let settings = self.settings.clone();
            let holding = Holding { hold: hold.clone(), lasting, run_held, settings };
            match self.batches.submit(holding).await? {
                Ruling::Start { .. } => return Ok(Admission::Admitted(in_flight)),
                Ruling::Refuse(reached) => return Ok(Admission::Refused(reached)),
                Ruling::Wait if Instant::now() + pause >= deadline => {
                    return Ok(Admission::TooLate);
                }
                Ruling::Wait => drop(in_flight),
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }
}

/// A request for a hold.
struct Holding {
    hold: Hold,
    lasting: Duration,
    /// What the run's other calls hold.
    run_held: Money,
    settings: Arc<BudgetSettings>,
}

impl Batched for Holding {
    type Outcome = Ruling;

    async fn run(pool: &PgPool, batch: &[&Self], _: IfLocked) -> Result<Vec<Option<Ruling>>> {
        let conn = &mut *pool.acquire().await?;
        let Some(first) = batch.first() else { return Ok(Vec::new()) };
        let (day, settings) = (first.hold.day, &*first.settings);
        let holds: Vec<_> = batch.iter().map(|holding| &holding.hold).collect();
        let asked: Money = holds.iter().map(|hold| hold.estimate).sum();
        loop {
            let mut balances = budgets::balances(conn, day, &holds).await?;
            let shared = &mut balances.shared;
            // This reads everyone's usage, so it is left out until it could change a ruling.
            if shared.spent + shared.held + asked >= settings.total_daily {
                shared.spent = shared.spent - days::overspent(conn, settings, day).await?;
            }
            let rulings = rule_in_turn(batch, &balances);
            let (entries, rooms): (Vec<_>, Vec<_>) = (batch.iter().zip(&rulings))
                .filter_map(|(holding, ruling)| match ruling {
                    Some(Ruling::Start { room }) => Some((holding.entry(), *room)),
                    _ => None,
                })
                .unzip();
            let Some(least_room) = rooms.into_iter().min() else { return Ok(rulings) };
            if ledger::add_holds(conn, &entries, balances.holds_taken + least_room).await? {
                return Ok(rulings);
            }
        }
    }
}

/// Each request sees the holds of those before it. One for another day, or for someone who has
/// been erased, gets no ruling.
fn rule_in_turn(batch: &[&Holding], balances: &Balances) -> Vec<Option<Ruling>> {
    let mut shared = balances.shared;
    let mut people: HashMap<PersonId, Balance> = HashMap::new();
    let rulings = batch.iter().zip(&balances.payers).map(|(holding, payer)| {
        let Holding { hold, run_held, settings, .. } = holding;
        let payer = payer.as_ref().filter(|_| hold.day == balances.day)?;
        let own = people.entry(hold.person).or_insert(payer.today);
        let own_cap = rules::daily_cap(settings, payer.own_limit);
        let run = Balance { spent: payer.spent_on_run, held: *run_held, in_flight: true };
        let ruling = rules::rule_on_call(&[
            Account { cap: Cap::Person, limit: own_cap, balance: *own },
            Account { cap: Cap::Total, limit: settings.total_daily, balance: shared },
            Account { cap: Cap::Run, limit: settings.run, balance: run },
        ]);
        if let Ruling::Start { .. } = ruling {
            for balance in [own, &mut shared] {
                (balance.held, balance.in_flight) = (balance.held + hold.estimate, true);
            }
        }
        Some(ruling)
    });
    rulings.collect()
}

impl Holding {
    fn entry(&self) -> LedgerLine<'_> {
        let (held, held_for_seconds) = (self.hold.estimate, Some(self.lasting.as_secs_f64()));
        entry(&self.hold, Amounts { held, held_for_seconds, ..Amounts::default() })
    }
}

/// Recording a call replaces its hold with its cost.
impl Batched for ModelCall {
    type Outcome = ();

    async fn run(pool: &PgPool, batch: &[&Self], _: IfLocked) -> Result<Vec<Option<()>>> {
        let entries: Vec<_> = batch.iter().flat_map(|call| settlement(call)).collect();
        ledger::add_calls(&mut *pool.acquire().await?, batch, &entries).await?;
        Ok(vec![Some(()); batch.len()])
    }
}

fn settlement(call: &ModelCall) -> [LedgerLine<'_>; 2] {
    let released = Amounts { held: -call.hold.estimate, ..Amounts::default() };
    let used = Amounts {
        calls: 1,
        failures: call.failed.into(),
        input_tokens: call.input_tokens,
        output_tokens: call.output_tokens,
        cache_read_tokens: call.cache_read_tokens,
        cache_write_tokens: call.cache_write_tokens,
        cost: call.cost,
        ..Amounts::default()
    };
    [
        entry(&call.hold, released),
        LedgerLine { model: &call.answered_by, ..entry(&call.hold, used) },
    ]
}

fn entry(hold: &Hold, added: Amounts) -> LedgerLine<'_> {
    LedgerLine { person: hold.person, day: hold.day, agent: &hold.agent, model: &hold.model, added }
}
