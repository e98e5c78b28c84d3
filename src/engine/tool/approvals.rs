//! Tool calls that wait for the person's approval. Calls that share a code are answered together,
//! and a code works once.

use chrono::{DateTime, Utc};
use serde_json::Value;

use crate::{
    base::{PersonId, Run, RunId, ThreadId},
    db::Conn,
};

pub struct Approval {
    pub thread: ThreadId,
    pub tool: String,
    pub arguments: Value,
    pub summary: String,
    /// The mark of the step that made the call.
    pub untrusted: bool,
    /// The mark of the summary, which may quote an outsider although the step is trusted.
    pub quotes_untrusted: bool,
    /// Time phrases in the arguments count from here.
    pub said_at: DateTime<Utc>,
    /// The run whose other changes share its code.
    pub batch_of: Option<RunId>,
}

/// A checked query for the approvals that a statement changes, in the order made.
macro_rules! changed_by {
    ($statement:literal, $($argument:expr),+ $(,)?) => {
        sqlx::query_as!(
            Approval,
            "with changed as (" + $statement + r#" returning *)
             select thread_id as thread, tool, arguments, summary, untrusted, quotes_untrusted,
                    said_at, batch_of as "batch_of: _"
             from changed order by id"#,
            $($argument),+
        )
    };
}

pub async fn insert(
    conn: &mut Conn,
    person: PersonId,
    code: &str,
    approval: &Approval,
    expires_at: DateTime<Utc>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into approvals (person_id, code, thread_id, tool, arguments, summary, untrusted,
                                quotes_untrusted, said_at, batch_of, expires_at)
         values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
        person.0,
        code,
        approval.thread.0,
        approval.tool,
        approval.arguments,
        approval.summary,
        approval.untrusted,
        approval.quotes_untrusted,
        approval.said_at,
        approval.batch_of.map(|run| run.0),
        expires_at,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Whether the person had this code at any time `since`, and so could mistake a new one for it.
pub async fn is_taken(
    conn: &mut Conn,
    person: PersonId,
    code: &str,
    since: DateTime<Utc>,
) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select exists(select from approvals
                         where person_id = $1 and code = $2 and expires_at > $3) as "taken!""#,
        person.0,
        code,
        since,
    )
    .fetch_one(conn)
    .await
}

/// The code of a waiting call that reads the same as `approval`. Those in its own batch do not
/// count, since two reminders may read alike.
pub async fn alike(
    conn: &mut Conn,
    person: PersonId,
    approval: &Approval,
    now: DateTime<Utc>,
) -> sqlx::Result<Option<String>> {
    sqlx::query_scalar!(
        "select code from approvals
         where person_id = $1 and tool = $2 and summary = $3 and (batch_of = $4) is not true
           and state = 'waiting' and expires_at > $5
         order by id desc limit 1",
        person.0,
        approval.tool,
        approval.summary,
        approval.batch_of.map(|run| run.0),
        now,
    )
    .fetch_optional(conn)
    .await
}

pub async fn code_of_batch(conn: &mut Conn, run: RunId) -> sqlx::Result<Option<String>> {
    sqlx::query_scalar!(
        "select code from approvals where batch_of = $1 and state = 'waiting' limit 1",
        run.0
    )
    .fetch_optional(conn)
    .await
}

/// Keeps a waiting code good until `expires_at`, and returns all that it approves.
pub async fn renew(
    conn: &mut Conn,
    person: PersonId,
    code: &str,
    now: DateTime<Utc>,
    expires_at: DateTime<Utc>,
) -> sqlx::Result<Vec<Approval>> {
    changed_by!(
        "update approvals set expires_at = $4
         where person_id = $1 and code = $2 and state = 'waiting' and expires_at > $3",
        person.0,
        code,
        now,
        expires_at,
    )
    .fetch_all(conn)
    .await
}

pub struct Issued {
    pub thread: ThreadId,
    pub code: String,
    pub tool: String,
    pub is_waiting: bool,
}

/// The person's calls that are waiting, or that had one of `codes`. Newest first.
pub async fn issued(
    conn: &mut Conn,
    person: PersonId,
    codes: &[String],
    now: DateTime<Utc>,
) -> sqlx::Result<Vec<Issued>> {
    sqlx::query_as!(
        Issued,
        r#"select thread_id as thread, code, tool, is_waiting as "is_waiting!"
           from approvals, lateral (select state = 'waiting' and expires_at > $3 as is_waiting) it
           where person_id = $1 and (is_waiting or code = any($2)) order by id desc"#,
        person.0,
        codes,
        now,
    )
    .fetch_all(conn)
    .await
}

/// Uses up `code` for `run`. That run alone can have it again, so that it can resume.
pub async fn answer(
    conn: &mut Conn,
    run: &Run,
    code: &str,
    approved: bool,
) -> sqlx::Result<Vec<Approval>> {
    changed_by!(
        "update approvals
         set state = case when $4 then 'approved' else 'declined' end, answered_by = $3
         where person_id = $1 and code = $2
           and (answered_by = $3 or (state = 'waiting' and expires_at > $5))",
        run.person.0,
        code,
        run.id.0,
        approved,
        run.said_at,
    )
    .fetch_all(conn)
    .await
}
