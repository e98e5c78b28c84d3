//! What a thread was last about, which decides whether "done" or "delete 2" is unambiguous.

use super::messages::Question;
use crate::{
    base::{MessageKind, RunId, ThreadId},
    db::Conn,
};

/// A message of ours.
pub struct Said {
    pub run: Option<RunId>,
    pub kind: MessageKind,
    pub question: Option<Question>,
}

pub async fn last_said(conn: &mut Conn, thread: ThreadId) -> sqlx::Result<Option<Said>> {
    sqlx::query_as!(
        Said,
        r#"select run_id as "run: _", kind as "kind: _", question as "question: _" from messages
           where thread_id = $1 and kind not in ('text', 'acknowledgement')
           order by id desc limit 1"#,
        thread.0,
    )
    .fetch_optional(conn)
    .await
}

pub async fn set_list(
    conn: &mut Conn,
    thread: ThreadId,
    shown: &[i64],
    by: Option<RunId>,
) -> sqlx::Result<()> {
    sqlx::query!(
        "update threads set last_list = $2, listed_by = $3 where id = $1",
        thread.0,
        shown,
        by.map(|run| run.0),
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Whether only shortcuts have been answered since the list was shown.
/// Any other answer may have held a numbered list of its own.
pub async fn list_stands(conn: &mut Conn, thread: ThreadId) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select listed_by is not null and not exists(
               select from runs run
               where run.person_id = thread.person_id and run.id > thread.listed_by
                 and run.thread_id = thread.id and run.state <> 'open' and run.kind <> 'approval'
                 and not exists(select from journal where run_id = run.id and by_shortcut)
           ) and not exists(
               -- A run that the list overtook.
               select from (select thread_id, finished_at from runs
                            where person_id = thread.person_id and id < thread.listed_by
                            order by id desc limit 20) earlier
               where earlier.thread_id = thread.id
                 and finished_at > (select finished_at from runs where id = thread.listed_by)
           ) as "stands!"
           from threads thread where id = $1"#,
        thread.0,
    )
    .fetch_one(conn)
    .await
}
