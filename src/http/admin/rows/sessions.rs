//! Console sessions, stored by a digest from which no cookie can be made.

use chrono::{DateTime, Utc};

use crate::db::Conn;

/// Stores a session, and clears away those that have expired.
pub async fn insert(
    conn: &mut Conn,
    digest: &[u8],
    expires_at: DateTime<Utc>,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "with expired as (delete from console_sessions where expires_at <= $3)
         insert into console_sessions (digest, expires_at) values ($1, $2)",
        digest,
        expires_at,
        now,
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn is_live(conn: &mut Conn, digest: &[u8], now: DateTime<Utc>) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select exists(select from console_sessions where digest = $1 and expires_at > $2)
               as "live!""#,
        digest,
        now,
    )
    .fetch_one(conn)
    .await
}

pub async fn delete(conn: &mut Conn, digest: &[u8]) -> sqlx::Result<()> {
    sqlx::query!("delete from console_sessions where digest = $1", digest)
        .execute(conn)
        .await
        .map(drop)
}
