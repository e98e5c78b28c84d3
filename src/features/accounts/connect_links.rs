//! Links to the connect page. One opens until it expires or an account is connected.

use chrono::{DateTime, Utc};

use crate::{
    base::{Address, PersonId, ThreadId},
    db::Conn,
};

/// So that a link cannot serve to guess passwords, probe hosts or register clients without end.
const MOST_TRIES: i32 = 10;

pub struct Link {
    pub token: String,
    pub person: PersonId,
    /// With `address`, where the receipt goes.
    pub thread: ThreadId,
    pub address: Address,
    pub expires_at: DateTime<Utc>,
}

/// Also clears away the person's links that have expired.
pub async fn insert(conn: &mut Conn, link: &Link, now: DateTime<Utc>) -> sqlx::Result<()> {
    sqlx::query!(
        "with expired as (delete from connect_links where person_id = $2 and expires_at <= $6)
         insert into connect_links (token, person_id, thread_id, address, expires_at)
         values ($1, $2, $3, $4, $5)",
        link.token,
        link.person.0,
        link.thread.0,
        link.address.to_string(),
        link.expires_at,
        now,
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn find_open(
    conn: &mut Conn,
    token: &str,
    now: DateTime<Utc>,
) -> sqlx::Result<Option<Link>> {
    sqlx::query_as!(
        Link,
        r#"select token, person_id as person, thread_id as thread, address as "address: _", expires_at
           from connect_links
           where token = $1 and expires_at > $2
             and not (select blocked from people where id = person_id)"#,
        token,
        now,
    )
    .fetch_optional(conn)
    .await
}

/// Counts one more try at signing in through a link. False if it has had its last, or is gone.
pub async fn count_try(conn: &mut Conn, token: &str) -> sqlx::Result<bool> {
    sqlx::query!(
        "update connect_links set tries = tries + 1 where token = $1 and tries < $2",
        token,
        MOST_TRIES
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() == 1)
}

/// Notes that the person has left for a provider's page. An earlier `state` stops working.
pub async fn begin_consent(
    conn: &mut Conn,
    token: &str,
    state: &str,
    sealed_verifier: &[u8],
) -> sqlx::Result<()> {
    sqlx::query!(
        "update connect_links set state_token = $2, oauth_verifier = $3 where token = $1",
        token,
        state,
        sealed_verifier,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Uses up `state`, and returns its link's token and its sealed verifier.
pub async fn end_consent(conn: &mut Conn, state: &str) -> sqlx::Result<Option<(String, Vec<u8>)>> {
    sqlx::query!(
        r#"update connect_links set state_token = null where state_token = $1
           returning token, oauth_verifier as "verifier!""#,
        state
    )
    .map(|row| (row.token, row.verifier))
    .fetch_optional(conn)
    .await
}

pub async fn close_all(conn: &mut Conn, person: PersonId) -> sqlx::Result<()> {
    sqlx::query!("delete from connect_links where person_id = $1", person.0)
        .execute(conn)
        .await
        .map(drop)
}
