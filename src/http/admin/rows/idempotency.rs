//! What was answered to each `Idempotency-Key`.

use std::time::Duration;

use chrono::{DateTime, Utc};
use serde_json::Value;

use crate::{
    base::PersonId,
    db::Conn,
    engine::{Services, retention},
};

pub const KEPT_FOR: Duration = Duration::from_secs(24 * 60 * 60);

pub struct Answered {
    /// Of the request.
    pub digest: Vec<u8>,
    pub response: Value,
}

/// What `key` was answered since `since`. An older use of it is dropped.
pub async fn find(
    conn: &mut Conn,
    person: PersonId,
    key: &str,
    since: DateTime<Utc>,
) -> sqlx::Result<Option<Answered>> {
    sqlx::query_as!(
        Answered,
        "with expired as (
             delete from idempotency_keys where person_id = $1 and key = $2 and created_at < $3)
         select digest, response from idempotency_keys
         where person_id = $1 and key = $2 and created_at >= $3",
        person.0,
        key,
        since,
    )
    .fetch_optional(conn)
    .await
}

pub async fn insert(
    conn: &mut Conn,
    person: PersonId,
    key: &str,
    answered: &Answered,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into idempotency_keys (person_id, key, digest, response, created_at)
         values ($1, $2, $3, $4, $5)",
        person.0,
        key,
        answered.digest,
        answered.response,
        now,
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn prune(services: &Services) -> sqlx::Result<()> {
    retention::prune(services, "idempotency keys", Some(KEPT_FOR), |before, limit| {
        sqlx::query!(
            "delete from idempotency_keys where (person_id, key) in (
                 select person_id, key from idempotency_keys where created_at < $1
                 limit $2 for update skip locked)",
            before,
            limit
        )
    })
    .await
}
