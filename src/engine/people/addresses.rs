//! A person's addresses, with when each last texted us and whether it has opted out.

use chrono::{DateTime, Utc};

use crate::{
    base::{Address, PersonId},
    db::Conn,
};

pub struct Known {
    pub address: Address,
    pub invited: bool,
    pub linked: bool,
    /// Whether it has ever texted us.
    pub heard: bool,
    pub opted_out: bool,
}

/// All of them, the last heard from first.
pub async fn of(conn: &mut Conn, person: PersonId) -> sqlx::Result<Vec<Known>> {
    sqlx::query_as!(
        Known,
        r#"select address as "address: _", invited, linked, last_heard_at is not null as "heard!",
                  opted_out_at is not null as "opted_out!"
           from addresses where person_id = $1 order by last_heard_at desc nulls last, address"#,
        person.0
    )
    .fetch_all(conn)
    .await
}

/// Makes sure that an address which the person is known by, such as a twin, has a row.
pub async fn ensure(conn: &mut Conn, person: PersonId, address: &Address) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into addresses (address, person_id) values ($1, $2) on conflict do nothing",
        address.to_string(),
        person.0,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Records an opt-in or opt-out made at `at`, unless a later one is known.
pub async fn set_consent(
    conn: &mut Conn,
    person: PersonId,
    address: &Address,
    consents: bool,
    at: DateTime<Utc>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into addresses (address, person_id, opted_out_at, consent_changed_at)
         values ($1, $2, $3, $4)
         on conflict (address) do update set opted_out_at = $3, consent_changed_at = $4
         where addresses.consent_changed_at is null or addresses.consent_changed_at <= $4",
        address.to_string(),
        person.0,
        (!consents).then_some(at),
        at,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Gives the person another address, unless someone has it.
pub async fn link(conn: &mut Conn, person: PersonId, address: &Address) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into addresses (address, person_id, linked) values ($1, $2, true)
         on conflict do nothing",
        address.to_string(),
        person.0,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Takes an address and its twin from the person. False if they had neither.
pub async fn remove(conn: &mut Conn, person: PersonId, address: &Address) -> sqlx::Result<bool> {
    sqlx::query!(
        "delete from addresses where person_id = $1 and address in ($2, $3)",
        person.0,
        address.to_string(),
        address.twin().map(String::from),
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() > 0)
}
