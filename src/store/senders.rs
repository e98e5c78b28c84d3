//! What is read of a sender as their text arrives, and what its arrival changes.

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::types::Json;

use super::Conn;
use crate::domain::{Address, PersonId};

#[derive(Serialize)]
pub struct Sending<'a> {
    pub from: &'a Address,
    pub provider_id: &'a str,
}

pub struct Standing {
    pub person: PersonId,
    /// Whether this very text was stored or passed over before.
    pub is_repeat: bool,
    pub opted_out: bool,
    pub allowance: Allowance,
}

/// How much of their rate limit a person has used.
#[derive(Clone, Copy, Serialize)]
pub struct Allowance {
    /// Their own limit, where the operator has set one.
    pub per_minute: Option<i32>,
    pub refilled_at: Option<DateTime<Utc>>,
    pub warned: bool,
}

/// One for each text, or `None` where its address is nobody's.
pub async fn standings(
    conn: &mut Conn,
    texts: &[Sending<'_>],
) -> sqlx::Result<Vec<Option<Standing>>> {
    sqlx::query!(
        r#"select person_id as "person?", is_repeat as "is_repeat?", opted_out as "opted_out?",
                  rate_limit, rate_refilled_at, rate_warned as "rate_warned?"
           from rows from (jsonb_to_recordset($1) as ("from" text, provider_id text))
               with ordinality sent
           left join lateral (
               select person_id, opted_out_at is not null as opted_out,
                      rate_limit, rate_refilled_at, rate_warned,
                      exists(select from messages where provider_id = sent.provider_id)
                          or exists(select from passed_over where provider_id = sent.provider_id)
                          as is_repeat
               from addresses, lateral (select * from people where id = person_id limit 1) person
               where address = sent."from" limit 1) sender on true
           order by ordinality"#,
        Json(texts) as _,
    )
    .map(|row| {
        Some(Standing {
            person: row.person?.into(),
            is_repeat: row.is_repeat?,
            opted_out: row.opted_out?,
            allowance: Allowance {
                per_minute: row.rate_limit,
                refilled_at: row.rate_refilled_at,
                warned: row.rate_warned?,
            },
        })
    })
    .fetch_all(conn)
    .await
}

/// A person texted our address `to` from theirs, and was left with `allowance`.
#[derive(Serialize)]
pub struct Heard<'a> {
    pub person: PersonId,
    pub from: &'a Address,
    pub to: Option<&'a Address>,
    pub at: DateTime<Utc>,
    #[serde(flatten)]
    pub allowance: Allowance,
}

/// Takes at most one for each person.
pub async fn note(conn: &mut Conn, heard: &[Heard<'_>]) -> sqlx::Result<()> {
    sqlx::query!(
        r#"with heard as (
               select * from jsonb_to_recordset($1) as heard(
                   person bigint, "from" text, "to" text, at timestamptz,
                   refilled_at timestamptz, warned boolean)),
           counted as (
               update people set (rate_refilled_at, rate_warned) =
                   (select refilled_at, warned from heard where person = id)
               where id = any(array(select person from heard)))
           update addresses set (our_address, last_heard_at) =
               (select coalesce("to", our_address), greatest(at, last_heard_at)
                from heard where "from" = address)
           where address = any(array(select "from" from heard))"#,
        Json(heard) as _,
    )
    .execute(conn)
    .await
    .map(drop)
}
