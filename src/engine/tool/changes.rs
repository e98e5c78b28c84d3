//! The record of committed changes, which undo works back through.

use chrono::{DateTime, Utc};
use serde_json::Value;
use uuid::Uuid;

use crate::{
    base::{PersonId, RunId, Text, ThreadId},
    db::Conn,
};

/// Stored in place of the reversal of a change that has none.
pub const IMPOSSIBLE: &str = "impossible";

pub struct Change {
    pub id: i64,
    pub run: Option<RunId>,
    pub receipt: Text,
    pub reversal: Value,
}

struct Row {
    id: i64,
    run_id: Option<Uuid>,
    receipt: String,
    untrusted: bool,
    reversal: Value,
}

impl From<Row> for Change {
    fn from(Row { id, run_id, receipt, untrusted, reversal }: Row) -> Self {
        Self { id, run: run_id.map(RunId), receipt: Text::marked(receipt, untrusted), reversal }
    }
}

pub struct NewChange<'a> {
    pub person: PersonId,
    pub thread: ThreadId,
    pub run: Option<RunId>,
    pub receipt: &'a Text,
    pub reversal: Value,
    pub is_private: bool,
    pub now: DateTime<Utc>,
}

pub async fn insert(conn: &mut Conn, change: &NewChange<'_>) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into changes (person_id, thread_id, run_id, receipt, untrusted, reversal, created_at,
                              is_private)
         values ($1, $2, $3, $4, $5, $6, $7, $8)",
        change.person.0,
        change.thread.0,
        change.run.map(|run| run.0),
        change.receipt.body,
        change.receipt.untrusted,
        change.reversal,
        change.now, change.is_private,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// The thread's last change that still stands, with the others of its run, newest first. Those of
/// the run that is `asking` are skipped, and so are those of later texts that overtook it.
pub async fn latest(conn: &mut Conn, thread: ThreadId, asking: RunId) -> sqlx::Result<Vec<Change>> {
    sqlx::query_as!(
        Row,
        "with last as (
             select id, run_id from changes
             where thread_id = $1 and not undone and run_id is distinct from $2
               and ((select job_id from runs where id = run_id)
                    > (select job_id from runs where id = $2)) is not true
             order by id desc limit 1)
         select change.id, change.run_id, receipt, untrusted, reversal from changes change, last
         where not undone and (change.id = last.id or change.run_id = last.run_id)
         order by change.id desc",
        thread.0,
        asking.0,
    )
    .map(Change::from)
    .fetch_all(conn)
    .await
}

/// What was changed by later texts of the thread that overtook `run`.
pub async fn overtaking(
    conn: &mut Conn,
    thread: ThreadId,
    run: RunId,
) -> sqlx::Result<Vec<Change>> {
    sqlx::query_as!(
        Row,
        "select id, run_id, receipt, untrusted, reversal from changes
         where run_id = any(array(
             select id from runs where thread_id = $1 and id > $2 and kind = 'text'
               and job_id > (select job_id from runs where id = $2)))",
        thread.0,
        run.0
    )
    .map(Change::from)
    .fetch_all(conn)
    .await
}

/// For each thread, the last receipt that a model may see.
pub async fn last_receipts(
    conn: &mut Conn,
    threads: &[ThreadId],
) -> sqlx::Result<Vec<Option<Text>>> {
    sqlx::query!(
        r#"select receipt as "receipt?", untrusted as "untrusted?"
           from unnest(array(select unnest($1::bigint[]))) with ordinality asked(thread)
           left join lateral (
               select receipt, untrusted from changes change
               where thread_id = thread and not undone
                 and id > (select changes_cleared_through from threads where id = thread)
                 and not exists(select from hidden_runs where run_id = change.run_id)
                 and not is_private
               order by id desc limit 1) last on true
           order by ordinality"#,
        threads as _
    )
    .map(|it| Some(Text::marked(it.receipt?, it.untrusted?)))
    .fetch_all(conn)
    .await
}

pub async fn mark_undone(conn: &mut Conn, id: i64) -> sqlx::Result<()> {
    sqlx::query!("update changes set undone = true where id = $1", id).execute(conn).await.map(drop)
}

pub async fn private(conn: &mut Conn, person: PersonId) -> sqlx::Result<Vec<Change>> {
    sqlx::query_as!(
        Row,
        "select id, run_id, receipt, untrusted, reversal from changes
         where person_id = $1 and is_private",
        person.0
    )
    .map(Change::from)
    .fetch_all(conn)
    .await
}

/// Replaces the receipts and makes the changes irreversible. The rows stay, so "undo" stops there.
pub async fn blank(conn: &mut Conn, ids: &[i64], receipt: &str) -> sqlx::Result<()> {
    sqlx::query!(
        "update changes set receipt = $2, reversal = $3, is_private = false where id = any($1)",
        ids,
        receipt,
        Value::from(IMPOSSIBLE),
    )
    .execute(conn)
    .await
    .map(drop)
}
