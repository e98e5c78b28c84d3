//! Requests that lacked an account, and what is left to do of each.

use crate::engine::tool::CallStatus;
use chrono::{DateTime, Utc};

use crate::{
    base::{Run, RunId, ThreadId},
    connectors::{Account, Purpose},
    db::Conn,
    engine::{
        run::{INVITATION, JournalPath, entries, journal, steps},
        tool::Record,
    },
};

/// Takes the place of the thread's earlier request for the same purpose and MCP `server`, which
/// is empty for mail and calendars. False if this run has asked for an account before.
pub async fn put(conn: &mut Conn, run: &Run, purpose: Purpose, server: &str) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"with put as (
               insert into waiting_requests (thread_id, purpose, run_id, server)
               values ($1, $2, $3, $5)
               on conflict (thread_id, purpose, server) do update set run_id = $3)
           select not exists(select from journal where run_id = $3 and path = $4) as "first!""#,
        run.thread.0,
        purpose as Purpose,
        run.id.0,
        INVITATION.to_string(),
        server,
    )
    .fetch_one(conn)
    .await
}

/// Removes the requests that `account` can serve, and returns those made since `since`.
pub async fn take(
    conn: &mut Conn,
    account: &Account,
    since: DateTime<Utc>,
) -> sqlx::Result<Vec<Run>> {
    sqlx::query_as!(
        Run,
        r#"with taken as (
               delete from waiting_requests where run_id in (
                   select run_id from waiting_requests
                   where thread_id in (select id from threads where person_id = $1 and not closed)
                     and case purpose when 'read_mail' then $2::boolean
                                      when 'send_mail' then $3::boolean
                                      when 'calendar' then $4::boolean else server = $6 end)
               returning run_id)
           select id, person_id as person, thread_id as thread, address as "address: _",
                  kind as "kind: _", request, agent, untrusted, said_at, quotes as "quotes: _"
           from runs
           where id in (select run_id from taken) and said_at >= $5 and state <> 'cancelled'
           order by job_id"#,
        account.person.0,
        account.reads_mail,
        account.sends_mail,
        account.has_calendar,
        since,
        account.address,
    )
    .fetch_all(conn)
    .await
}

/// What can be asked again with no risk of repeating an effect: the whole request if the run had
/// none, and otherwise the tasks of its steps that had none.
pub async fn left_to_do(conn: &mut Conn, run: &Run) -> sqlx::Result<Option<String>> {
    let mut effects = entries::of_run(conn, run.id).await?;
    effects.retain(|entry| {
        let is_call = entry.tool.is_some();
        let is_effect = |it: Record| matches!(it.status, CallStatus::Changed | CallStatus::Asked);
        let has_acted = || journal::read(entry).map_or(true, is_effect);
        entry.path.intent_of().is_some() || (is_call && has_acted())
    });
    if effects.is_empty() {
        return Ok(Some(run.request.clone()));
    }
    let tasks = (0..).zip(steps::tasks(conn, run.id).await?).filter(|(position, _): &(u8, _)| {
        !effects.iter().any(|effect| effect.path.is_within(&JournalPath::step(position)))
    });
    Ok(tasks.map(|(_, task)| task).reduce(|all, task| format!("{all}\n{task}")))
}

/// What the thread's waiting requests need an account for.
pub async fn purposes(conn: &mut Conn, thread: ThreadId) -> sqlx::Result<Vec<Purpose>> {
    sqlx::query_scalar!(
        r#"select purpose as "purpose: Purpose" from waiting_requests where thread_id = $1"#,
        thread.0
    )
    .fetch_all(conn)
    .await
}

/// The MCP servers that the thread's requests wait for.
pub async fn servers(conn: &mut Conn, thread: ThreadId) -> sqlx::Result<Vec<String>> {
    sqlx::query_scalar!(
        "select server from waiting_requests where thread_id = $1 and purpose = 'tools'",
        thread.0
    )
    .fetch_all(conn)
    .await
}

pub async fn drop_in(conn: &mut Conn, thread: ThreadId) -> sqlx::Result<()> {
    let query = sqlx::query!("delete from waiting_requests where thread_id = $1", thread.0);
    query.execute(conn).await.map(drop)
}

/// Lets `to` carry out the call that was approved in `from`, if there was one.
pub async fn pass_on_approval(conn: &mut Conn, from: RunId, to: RunId) -> sqlx::Result<()> {
    sqlx::query!("update approvals set answered_by = $2 where answered_by = $1", from.0, to.0)
        .execute(conn)
        .await
        .map(drop)
}
