//! Holds on the budget, each taken in one round trip. Recording the call releases its hold.

use std::time::Duration;

use chrono::NaiveDate;

use super::Conn;
use crate::{
    config::BudgetSettings,
    domain::{Cap, Money, PersonId, RunId},
};

/// What a model call may cost, set aside while it is in flight.
pub struct Hold<'a> {
    pub person: PersonId,
    pub run: Option<RunId>,
    pub day: NaiveDate,
    pub agent: &'a str,
    pub model: &'a str,
    pub amount: Money,
}

/// Why a hold was not taken.
pub struct Obstacle {
    pub cap: Cap,
    pub amount: Money,
    /// The cap is not spent, but only held by calls in flight.
    pub crowded: bool,
}

/// `run_held` is what the run's other calls hold, which only their one process knows.
pub async fn hold(
    conn: &mut Conn,
    hold: &Hold<'_>,
    lasting: Duration,
    run_held: Money,
    caps: &BudgetSettings,
) -> sqlx::Result<Option<Obstacle>> {
    sqlx::query_as!(
        Obstacle,
        r#"select cap as "cap!: Cap", amount as "amount!: Money", crowded as "crowded!"
           from hold_budget($1, $2, $3, $4, $5, $6, make_interval(secs => $7), $8, $9, $10, $11)"#,
        hold.person.0,
        hold.run.map(|run| run.0),
        hold.day,
        hold.agent,
        hold.model,
        hold.amount.0,
        lasting.as_secs_f64(),
        run_held.0,
        caps.run.0,
        caps.daily.0,
        caps.total_daily.0,
    )
    .fetch_optional(conn)
    .await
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
