//! What has been used and spent, from totals that are kept as it happens. Days are UTC days.

use chrono::NaiveDate;

use crate::{
    base::{Money, PersonId},
    db::Conn,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum By {
    Day,
    Person,
    Agent,
    Model,
}

#[derive(Debug, Clone)]
pub struct Usage {
    /// The date, the person's id, the agent or the model. Texts have neither of the last two.
    pub key: String,
    pub calls: i64,
    pub failures: i64,
    pub input_tokens: i64,
    pub output_tokens: i64,
    pub cache_read_tokens: i64,
    pub cache_write_tokens: i64,
    pub segments: i64,
    pub cost: Money,
}

/// The use of one person or of all, from `first` to `last` inclusive, in the order of its keys.
pub async fn summed(
    conn: &mut Conn,
    by: By,
    person: Option<PersonId>,
    first: NaiveDate,
    last: NaiveDate,
) -> sqlx::Result<Vec<Usage>> {
    of_agent(conn, by, person, None, first, last).await
}

/// As [`summed`], for one agent or for all.
pub async fn of_agent(
    conn: &mut Conn,
    by: By,
    person: Option<PersonId>,
    agent: Option<&str>,
    first: NaiveDate,
    last: NaiveDate,
) -> sqlx::Result<Vec<Usage>> {
    sqlx::query_as!(
        Usage,
        r#"select case $1::int when 0 then day::text when 1 then person_id::text when 2 then agent
                          else model end as "key!",
                  sum(calls)::bigint as "calls!", sum(failures)::bigint as "failures!",
                  sum(input_tokens)::bigint as "input_tokens!",
                  sum(output_tokens)::bigint as "output_tokens!",
                  sum(cache_read_tokens)::bigint as "cache_read_tokens!",
                  sum(cache_write_tokens)::bigint as "cache_write_tokens!",
                  sum(segments)::bigint as "segments!", sum(cost)::bigint as "cost!"
           from usage
           where person_id between coalesce($2::bigint, 0) and coalesce($2, 9223372036854775807)
             and day between $3 and $4 and ($5::text is null or agent = $5)
           group by 1 order by 1"#,
        by as i32,
        person.map(|person| person.0),
        first,
        last,
        agent,
    )
    .fetch_all(conn)
    .await
}

/// What everyone spent on `day`. People who have since been erased count up to their own caps.
pub async fn total(conn: &mut Conn, day: NaiveDate) -> sqlx::Result<Money> {
    sqlx::query_scalar!(
        r#"select coalesce(sum(cost - overspent), 0)::bigint as "cost!: Money"
           from day_totals where day = $1"#,
        day
    )
    .fetch_one(conn)
    .await
}

/// The person's own daily cap, where the operator has set one.
pub async fn daily_budget(conn: &mut Conn, person: PersonId) -> sqlx::Result<Option<Money>> {
    sqlx::query_scalar!(r#"select daily_budget as "it: Money" from people where id = $1"#, person.0)
        .fetch_one(conn)
        .await
}
