//! Who may text, and how much: the switches that only the operator may set.

use crate::{
    base::{Address, Money, PersonId},
    db::Conn,
};

pub async fn set_blocked(conn: &mut Conn, id: PersonId, blocked: bool) -> sqlx::Result<()> {
    sqlx::query!("update people set blocked = $2 where id = $1", id.0, blocked)
        .execute(conn)
        .await
        .map(drop)
}

/// Also starts their allowance afresh, as what they had used was counted at the old rate.
pub async fn set_rate_limit(conn: &mut Conn, id: PersonId, limit: Option<i32>) -> sqlx::Result<()> {
    sqlx::query!(
        "update people set rate_limit = $2, rate_refilled_at = null, commands_refilled_at = null,
                           rate_warned = false
         where id = $1",
        id.0,
        limit
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn set_budget(conn: &mut Conn, id: PersonId, budget: Option<Money>) -> sqlx::Result<()> {
    let budget = budget.map(|budget| budget.0);
    sqlx::query!("update people set daily_budget = $2 where id = $1", id.0, budget)
        .execute(conn)
        .await
        .map(drop)
}

/// Gives the person `address` and lets it text. False if it is someone else's.
pub async fn invite(conn: &mut Conn, id: PersonId, address: &Address) -> sqlx::Result<bool> {
    sqlx::query!(
        "insert into addresses (address, person_id, invited)
         select $1, $2, true
         where not exists(select from addresses where address = $3 and person_id <> $2)
         on conflict (address) do update set invited = true where addresses.person_id = $2",
        address.to_string(),
        id.0,
        address.twin().map(String::from),
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() == 1)
}
