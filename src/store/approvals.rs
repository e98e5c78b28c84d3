//! Tool calls that wait for the person's word. A code works once.

use chrono::{DateTime, Utc};
use serde_json::Value;

use super::Conn;
use crate::domain::{PersonId, Run, ThreadId};

pub struct Approval {
    pub thread: ThreadId,
    pub tool: String,
    pub arguments: Value,
    pub summary: String,
    pub untrusted: bool,
    /// Time phrases in the arguments count from here.
    pub said_at: DateTime<Utc>,
}

/// Stores the call under `code`. False if the person could still mistake that code for another.
pub async fn insert(
    conn: &mut Conn,
    person: PersonId,
    code: &str,
    approval: &Approval,
    expires_at: DateTime<Utc>,
) -> sqlx::Result<bool> {
    sqlx::query!(
        "insert into approvals
             (person_id, code, thread_id, tool, arguments, summary, untrusted, said_at, expires_at)
         select $1, $2, $3, $4, $5, $6, $7, $8, $9
         where not exists(select from approvals where person_id = $1 and code = $2
                          and expires_at > $9::timestamptz - interval '2 days')",
        person.0,
        code,
        approval.thread.0,
        approval.tool,
        approval.arguments,
        approval.summary,
        approval.untrusted,
        approval.said_at,
        expires_at,
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() == 1)
}

/// The thread that issued `code`, or else one that awaits some code, as this may be a slip for it.
pub async fn thread_asking(
    conn: &mut Conn,
    person: PersonId,
    code: &str,
    now: DateTime<Utc>,
) -> sqlx::Result<Option<ThreadId>> {
    sqlx::query_scalar!(
        r#"select thread_id as "thread: ThreadId" from approvals
           where person_id = $1 and (code = $2 or (state = 'waiting' and expires_at > $3))
           order by code = $2 desc, id desc limit 1"#,
        person.0,
        code,
        now,
    )
    .fetch_optional(conn)
    .await
}

/// Uses up `code` for `run`. That run alone can have it again, so that it can resume.
pub async fn answer(
    conn: &mut Conn,
    run: &Run,
    code: &str,
    approved: bool,
) -> sqlx::Result<Option<Approval>> {
    sqlx::query_as!(
        Approval,
        "update approvals
         set state = case when $4 then 'approved' else 'declined' end, answered_by = $3
         where person_id = $1 and code = $2
           and (answered_by = $3 or (state = 'waiting' and expires_at > $5))
         returning thread_id as thread, tool, arguments, summary, untrusted, said_at",
        run.person.0,
        code,
        run.id.0,
        approved,
        run.said_at,
    )
    .fetch_optional(conn)
    .await
}
