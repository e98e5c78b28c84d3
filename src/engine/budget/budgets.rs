//! The amounts from which the budget's rules decide.

use chrono::NaiveDate;
use sqlx::types::Json;

use super::model_calls::Hold;
use crate::{
    base::{Address, Money, PersonId, RunId, TextPrices},
    db::Conn,
};

/// How much of a cap is used.
#[derive(Debug, Clone, Copy, Default)]
pub struct Balance {
    pub spent: Money,
    pub held: Money,
    /// Whether a call that took a hold may still be running.
    pub in_flight: bool,
}

/// One consistent view of a day.
#[derive(Default)]
pub struct Balances {
    pub day: NaiveDate,
    pub shared: Balance,
    /// The sum of all holds ever taken.
    pub holds_taken: Money,
    /// One for each hold that was asked about, or `None` if its person has been erased.
    pub payers: Vec<Option<Payer>>,
}

pub struct Payer {
    pub own_limit: Option<Money>,
    pub today: Balance,
    pub spent_on_run: Money,
}

pub async fn balances(conn: &mut Conn, day: NaiveDate, holds: &[&Hold]) -> sqlx::Result<Balances> {
    let rows = sqlx::query!(
        r#"with shared as materialized (
               select sum(cost - overspent)::bigint as spent, sum(held)::bigint as held,
                      max(held_until) > now() as in_flight
               from day_totals where day = $2)
           select payer.id as "payer?", daily_budget, own.spent, own.held, own.in_flight,
                  (select sum(cost)::bigint from model_calls where run_id = run) as spent_on_run,
                  shared.spent as shared_spent, shared.held as shared_held,
                  shared.in_flight as shared_in_flight,
                  (select amount from holds_taken where only_row) as "holds_taken!"
           from shared,
               rows from (jsonb_to_recordset($1) as (person bigint, run uuid)) with ordinality asked
           left join lateral (
               select id, daily_budget from people where id = person limit 1) payer on true,
           lateral (select sum(cost)::bigint as spent, sum(held)::bigint as held,
                           max(held_until) > now() as in_flight
                    from usage where person_id = person and day = $2) own
           order by ordinality"#,
        Json(holds) as _,
        day,
    )
    .fetch_all(conn)
    .await?;
    let money = |sum: Option<i64>| Money(sum.unwrap_or_default());
    let balance = |spent, held, in_flight: Option<bool>| Balance {
        spent: money(spent),
        held: money(held),
        in_flight: in_flight.unwrap_or_default(),
    };
    let Some(first) = rows.first() else { return Ok(Balances::default()) };
    let payers = rows.iter().map(|row| {
        row.payer.map(|_| Payer {
            own_limit: row.daily_budget.map(Money),
            today: balance(row.spent, row.held, row.in_flight),
            spent_on_run: money(row.spent_on_run),
        })
    });
    Ok(Balances {
        day,
        shared: balance(first.shared_spent, first.shared_held, first.shared_in_flight),
        holds_taken: Money(first.holds_taken),
        payers: payers.collect(),
    })
}

pub struct Spender {
    pub own_limit: Option<Money>,
    pub spent: Money,
}

/// Everyone who has used anything on `day`.
pub async fn spenders(conn: &mut Conn, day: NaiveDate) -> sqlx::Result<Vec<Spender>> {
    sqlx::query_as!(
        Spender,
        r#"select (select daily_budget from people where id = person_id) as "own_limit: Money",
                  sum(cost)::bigint as "spent!"
           from usage where day = $1 group by person_id"#,
        day
    )
    .fetch_all(conn)
    .await
}

/// The day of someone who is about to pay for a text.
pub struct Texter {
    pub own_limit: Option<Money>,
    pub spent: Money,
    pub spent_on_texts: Money,
    /// What the texts that wait for the same address will cost them.
    pub queued: Money,
}

pub async fn texter(
    conn: &mut Conn,
    payer: PersonId,
    to: &Address,
    day: NaiveDate,
) -> sqlx::Result<Texter> {
    sqlx::query_as!(
        Texter,
        r#"select (select daily_budget from people where id = $1) as "own_limit: Money",
                  coalesce(sum(cost), 0)::bigint as "spent!",
                  coalesce(sum(cost) filter (where agent = ''), 0)::bigint as "spent_on_texts!",
                  (select coalesce(sum(cost), 0)::bigint from outbox
                   where address = $2 and state in ('waiting', 'sending') and not charged
                     and payer_id is not distinct from
                         nullif($1, (select person_id from messages where id = message_id))
                  ) as "queued!"
           from usage where person_id = $1 and day = $3"#,
        payer.0,
        to.to_string(),
        day,
    )
    .fetch_one(conn)
    .await
}

/// Whether `run` is the first to tell the person of `occasion`. Still true if it resumes.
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

/// Each copy stores its prices as it starts, so that any transaction can price a text.
pub async fn set_text_prices(conn: &mut Conn, prices: TextPrices) -> sqlx::Result<()> {
    sqlx::query!(
        "update sms_price set each_segment = $1, each_whatsapp_message = $2",
        prices.sms_segment.0,
        prices.whatsapp_message.0,
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn text_prices(conn: &mut Conn) -> sqlx::Result<TextPrices> {
    sqlx::query_as!(
        TextPrices,
        "select each_segment as sms_segment, each_whatsapp_message as whatsapp_message
         from sms_price where only_row"
    )
    .fetch_one(conn)
    .await
}
