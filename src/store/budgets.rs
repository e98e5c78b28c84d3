//! Holds on the budget, taken in batches. Recording a call releases its hold.

use std::time::Duration;

use anyhow::Result;
use async_trait::async_trait;
use chrono::NaiveDate;
use serde::Serialize;
use sqlx::types::Json;

use super::{Conn, batch::Batched};
use crate::domain::{Cap, Money, PersonId, RunId};

/// What a model call may cost, set aside while it is in flight.
#[derive(Clone, Serialize)]
pub struct Hold {
    pub person: PersonId,
    pub run: Option<RunId>,
    #[serde(skip)]
    pub day: NaiveDate,
    pub agent: String,
    pub model: String,
    pub estimate: Money,
}

#[derive(Clone, Copy)]
pub struct Caps {
    pub run: Money,
    pub daily: Money,
    pub total: Money,
}

/// A request for a hold.
pub struct Holding {
    pub hold: Hold,
    pub lasting: Duration,
    /// What the run's other calls hold, which only their one process knows.
    pub run_held: Money,
    pub caps: Caps,
}

/// Why a hold was not taken.
pub struct Obstacle {
    pub cap: Cap,
    pub amount: Money,
    /// The cap is not spent, but only held by calls in flight.
    pub crowded: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    number: usize,
    #[serde(flatten)]
    hold: &'a Hold,
    seconds: f64,
    run_held: Money,
}

#[async_trait]
impl Batched for Holding {
    type Outcome = Option<Obstacle>;

    async fn together(conn: &mut Conn, batch: &[&Self]) -> Result<Vec<Option<Self::Outcome>>> {
        let Some(&&Self { hold: Hold { day, .. }, caps, .. }) = batch.first() else {
            return Ok(Vec::new());
        };
        let of_the_day = batch.iter().enumerate().filter(|(_, it)| it.hold.day == day);
        let rows: Vec<_> = of_the_day
            .map(|(number, it)| Row {
                number,
                hold: &it.hold,
                seconds: it.lasting.as_secs_f64(),
                run_held: it.run_held,
            })
            .collect();
        let verdicts = sqlx::query!(
            r#"select place as "place!", cap as "cap: Cap", amount as "amount!: Money",
                      crowded as "crowded!"
               from hold_budgets($1, $2, $3, $4, $5)"#,
            day,
            Json(&rows) as _,
            caps.run.0,
            caps.daily.0,
            caps.total.0,
        )
        .fetch_all(conn)
        .await?;
        let outcome = |place| {
            let it = verdicts.iter().find(|it| it.place == place)?;
            Some(it.cap.map(|cap| Obstacle { cap, amount: it.amount, crowded: it.crowded }))
        };
        Ok((0..).take(batch.len()).map(outcome).collect())
    }
}

/// Whether `run` is the first to tell the person of `occasion`. It stays so if the run resumes.
pub async fn is_first_to_tell(
    conn: &mut Conn,
    person: PersonId,
    run: RunId,
    occasion: &str,
) -> sqlx::Result<bool> {
    sqlx::query!(
        "update people set cap_told = $3, cap_told_by = $2
         where id = $1 and (cap_told is distinct from $3 or cap_told_by = $2)",
        person.0,
        run.0,
        occasion,
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() == 1)
}

pub async fn set_sms_price(conn: &mut Conn, each_segment: Money) -> sqlx::Result<()> {
    sqlx::query!("update sms_price set each_segment = $1", each_segment.0)
        .execute(conn)
        .await
        .map(drop)
}
