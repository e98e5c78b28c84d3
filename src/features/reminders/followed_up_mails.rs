//! Which mails have had their reminders, so that none has them twice.

use chrono::{DateTime, Utc};

use super::store::ReminderId;
use crate::{
    base::{PersonId, Run},
    db::Conn,
};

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
        "insert into followed_up_mails as mail (person_id, fingerprint, run_id, seen_at, mail_id)
         select $1, $2, $3, $4, $5
         where not exists(select from reminded_mails where person_id = $1 and mail_id = $5)
         on conflict (person_id, fingerprint) do update set run_id = $3, seen_at = $4, mail_id = $5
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

/// The mails that `run` has taken up.
pub async fn claimed(conn: &mut Conn, run: &Run) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar!(
        r#"select mail_id as "mail_id!" from followed_up_mails
           where run_id = $1 and mail_id is not null"#,
        run.id.0
    )
    .fetch_all(conn)
    .await
}

/// Notes that `run` set a reminder from one of these mails. If there is only one, it is not taken
/// up again.
pub async fn mark_reminded(
    conn: &mut Conn,
    run: &Run,
    reminder: ReminderId,
    mail_ids: &[String],
    now: DateTime<Utc>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "with linked as (update reminders set mail_ids = $4, run_id = $2 where id = $3)
         insert into reminded_mails (person_id, mail_id, seen_at)
         select $1, ($4::text[])[1], $5 where cardinality($4) = 1
         on conflict do nothing",
        run.person.0,
        run.id.0,
        reminder.0,
        mail_ids,
        now,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// A reminder that an earlier run set from mail.
pub struct Earlier {
    pub reminder: ReminderId,
    /// Its mail, or each that it may be from.
    pub mail_ids: Vec<String>,
    /// False if its run failed, and so may have left other reminders unset.
    pub run_finished: bool,
}

/// What other runs have set from any of these mails, unless the person has deleted it.
pub async fn earlier(
    conn: &mut Conn,
    run: &Run,
    mail_ids: &[String],
) -> sqlx::Result<Vec<Earlier>> {
    sqlx::query_as!(
        Earlier,
        r#"select id as reminder, mail_ids as "mail_ids!",
                  not exists(select from runs where id = run_id and state <> 'done') as "run_finished!"
           from reminders
           where person_id = $1 and run_id <> $2 and mail_ids && $3 and state <> 'deleted'
           order by id"#,
        run.person.0,
        run.id.0,
        mail_ids,
    )
    .fetch_all(conn)
    .await
}

/// Whether a reminder was set from this mail with no record of which reminder, as releases before
/// `reminders.mail_ids` did.
pub async fn has_unknown_reminder(
    conn: &mut Conn,
    person: PersonId,
    mail_id: &str,
) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select exists(select from reminded_mails where person_id = $1 and mail_id = $2)
              and not exists(select from reminders where person_id = $1 and $2 = any(mail_ids))
              as "has!""#,
        person.0,
        mail_id,
    )
    .fetch_one(conn)
    .await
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
