//! A database that was loaded from a dump does not know what the service did after that dump.

use chrono::{DateTime, Utc};

use crate::db::Conn;

/// Records it if the database was loaded from a dump since the last call. A part that was waiting
/// may have left since, so the provider is asked before it is sent.
pub async fn note(conn: &mut Conn, now: DateTime<Utc>) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"with restored as (
               update restore_detector set written_by = pg_current_xact_id(), restored_at = $1
               where xmin <> written_by::xid returning true),
           marked as (
               update catch_up_marks set restored_at = $1 where exists(select from restored)),
           in_doubt as (
               update outbox set state = 'sending',
                   first_tried_at = (select sent_at from messages where id = message_id)
               where state = 'waiting' and exists(select from restored))
           select exists(select from restored) as "restored!""#,
        now,
    )
    .fetch_one(conn)
    .await
}

/// Makes the next start [`note`] a restore. The dump of an earlier release may bear no sign of one.
pub async fn announce(conn: &mut Conn) -> sqlx::Result<()> {
    sqlx::query!("update restore_detector set written_by = '0'").execute(conn).await.map(drop)
}

/// When the service last found that it had been restored.
pub async fn last(conn: &mut Conn) -> sqlx::Result<Option<DateTime<Utc>>> {
    sqlx::query_scalar!("select restored_at from restore_detector").fetch_one(conn).await
}
