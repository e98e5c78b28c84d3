//! Which mails have had their reminders, so that none has them twice.

use chrono::{DateTime, Utc};

use super::Conn;
use crate::domain::{PersonId, Run};

/// Takes up a mail for `run`. False if it has a reminder, or another run has it or found it to
/// need none.
pub async fn claim(
    conn: &mut Conn,
    run: &Run,
    mail_id: &str,
    fingerprint: &str,
    now: DateTime<Utc>,
) -> sqlx::Result<bool> {
    sqlx::query!(
        "insert into followed_up_mails as mail (person_id, fingerprint, run_id, seen_at)
         select $1, $2, $3, $4
         where not exists(select from reminded_mails where person_id = $1 and mail_id = $5)
         on conflict (person_id, fingerprint) do update set run_id = $3, seen_at = $4
         where exists(select from runs where id = mail.run_id and state in ('failed', 'cancelled'))",
        run.person.0,
        fingerprint,
        run.id.0,
        now,
        mail_id,
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() == 1)
}

pub async fn mark_reminded(
    conn: &mut Conn,
    person: PersonId,
    mail_id: &str,
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into reminded_mails (person_id, mail_id, seen_at) values ($1, $2, $3)
         on conflict do nothing",
        person.0,
        mail_id,
        now,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Drops the person's rows that no search will reach again.
pub async fn prune(conn: &mut Conn, person: PersonId, before: DateTime<Utc>) -> sqlx::Result<()> {
    sqlx::query!(
        "with reminded as (delete from reminded_mails where person_id = $1 and seen_at < $2)
         delete from followed_up_mails where person_id = $1 and seen_at < $2",
        person.0,
        before
    )
    .execute(conn)
    .await
    .map(drop)
}
