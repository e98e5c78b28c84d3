//! The codes that join another address to a person, and the joining itself.

use chrono::{DateTime, Utc};

use crate::{
    base::{Address, PersonId, Thread},
    db::Conn,
};

pub struct LinkCode {
    pub person: PersonId,
    pub asked_from: Address,
    pub expires_at: DateTime<Utc>,
    pub used_by: Option<Address>,
}

/// Replaces the person's earlier code.
pub async fn issue(
    conn: &mut Conn,
    person: PersonId,
    code: &str,
    asked_from: &Address,
    expires_at: DateTime<Utc>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into link_codes (person_id, code, asked_from, expires_at) values ($1, $2, $3, $4)
         on conflict (person_id) do update
         set code = $2, asked_from = $3, expires_at = $4, used_by = null",
        person.0,
        code,
        asked_from.to_string(),
        expires_at,
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn find(conn: &mut Conn, code: &str) -> sqlx::Result<Option<LinkCode>> {
    sqlx::query_as!(
        LinkCode,
        r#"select person_id as person, asked_from as "asked_from: _", expires_at,
                  used_by as "used_by: _"
           from link_codes where code = $1"#,
        code
    )
    .fetch_optional(conn)
    .await
}

/// False if it was used or replaced meanwhile.
pub async fn spend(conn: &mut Conn, code: &str, by: &Address) -> sqlx::Result<bool> {
    sqlx::query!(
        "update link_codes set used_by = $2 where code = $1 and used_by is null",
        code,
        by.to_string()
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() > 0)
}

/// Whether a run or a delivery of the person's is unfinished.
pub async fn is_busy(conn: &mut Conn, person: PersonId) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select exists(select from runs where person_id = $1 and state = 'open')
               or exists(select from outbox join messages on messages.id = message_id
                         where person_id = $1 and state in ('waiting', 'sending')) as "busy!"
        "#,
        person.0
    )
    .fetch_one(conn)
    .await
}

/// Gives `from`'s addresses to `to`, and moves their conversation into `to`'s main thread.
pub async fn hand_over(conn: &mut Conn, from: PersonId, to: PersonId) -> sqlx::Result<()> {
    sqlx::query!(
        "with main as (select id from threads where person_id = $2 and number = $3),
         runs as (update runs set person_id = $2, thread_id = main.id from main where person_id = $1),
         messages as (
             update messages set person_id = $2, thread_id = main.id from main where person_id = $1),
         calls as (update model_calls set person_id = $2 where person_id = $1),
         audit as (update audit set person_id = $2 where person_id = $1)
         update addresses set person_id = $2, linked = true where person_id = $1",
        from.0,
        to.0,
        Thread::MAIN,
    )
    .execute(conn)
    .await
    .map(drop)
}
