//! Threads and their switches.

use chrono::{DateTime, Utc};

use crate::{
    base::{MessageId, PersonId, RunId, Thread, ThreadId},
    db::Conn,
};

pub const MOST_OPEN: u8 = 20;

/// A checked query for whole threads.
macro_rules! select {
    ($rest:literal, $argument:expr) => {
        sqlx::query_as!(
            Thread,
            r#"select id, person_id as person, number, agent, safe, delegation,
                      last_list, summary, summarised_through, summary_epoch,
                      announced, dialogue_until
               from threads thread "#
                + $rest,
            $argument
        )
    };
}

pub async fn get(conn: &mut Conn, id: ThreadId) -> sqlx::Result<Thread> {
    select!("where id = $1", id.0).fetch_one(conn).await
}

/// The thread that untagged texts go to. Every person has one.
pub async fn main(conn: &mut Conn, person: PersonId) -> sqlx::Result<ThreadId> {
    sqlx::query_scalar!(
        r#"select id as "id: ThreadId" from threads where person_id = $1 and number = $2"#,
        person.0,
        Thread::MAIN,
    )
    .fetch_one(conn)
    .await
}

/// The threads of these people that a text can be sent to. Each one's main thread comes first.
pub async fn open(conn: &mut Conn, people: &[PersonId]) -> sqlx::Result<Vec<Thread>> {
    let people: Vec<_> = people.iter().map(|person| person.0).collect();
    select!(
        "where person_id = any(array(select unnest($1::bigint[]))) and not closed order by number",
        &people
    )
    .fetch_all(conn)
    .await
}

/// The last thing that any thread said to a person.
pub struct LastWord {
    pub thread: ThreadId,
    pub asks_a_question: bool,
    pub sent_at: DateTime<Utc>,
    pub answers_command: bool,
}

pub async fn last_word(conn: &mut Conn, person: PersonId) -> sqlx::Result<Option<LastWord>> {
    sqlx::query_as!(
        LastWord,
        r#"select thread_id as thread, (question = 'open') is true as "asks_a_question!", sent_at,
                  exists(select from runs where id = message.run_id and kind = 'command')
                      as "answers_command!"
           from messages message where person_id = $1 and kind <> 'text'
           order by id desc limit 1"#,
        person.0,
    )
    .fetch_optional(conn)
    .await
}

/// What has been said in a thread since it was last cleared, commands aside.
pub struct Activity {
    /// The person's first words, unless they would give a forgotten fact away.
    pub opening: Option<String>,
    pub messages: i64,
    pub last_at: Option<DateTime<Utc>>,
}

pub async fn activity(conn: &mut Conn, id: ThreadId) -> sqlx::Result<Activity> {
    sqlx::query_as!(
        Activity,
        r#"with said as not materialized (
               select * from messages message
               where thread_id = $1 and id > (select cleared_through from threads where id = $1)
                 and not exists(select from runs where id = message.run_id and kind = 'command'))
           select count(*) as "messages!", max(sent_at) as last_at,
                  (select body from said where kind = 'text' and body <> '' and not untrusted
                     and not exists(select from hidden_runs where run_id = said.run_id)
                   order by id limit 1) as opening
           from said"#,
        id.0,
    )
    .fetch_one(conn)
    .await
}

/// Adds a thread, and returns its number. A closed thread's number is never given out again.
pub async fn insert(
    conn: &mut Conn,
    person: PersonId,
    agent: &str,
    safe: bool,
    now: DateTime<Utc>,
) -> sqlx::Result<i32> {
    sqlx::query_scalar!(
        "insert into threads (person_id, number, agent, safe, created_at)
         select $1, max(number) + 1, $2, $3, $4 from threads where person_id = $1
         returning number",
        person.0,
        agent,
        safe,
        now,
    )
    .fetch_one(conn)
    .await
}

/// Adds the thread with this number, if that is the next one free and the person has fewer than
/// `most` open. It inherits safe mode from their main thread.
pub async fn start_numbered(
    conn: &mut Conn,
    person: PersonId,
    number: i32,
    most: i64,
    now: DateTime<Utc>,
) -> sqlx::Result<Option<ThreadId>> {
    sqlx::query_scalar!(
        r#"insert into threads (person_id, number, safe, announced, created_at)
           select $1, $2, bool_or(safe and number = 0), false, $4 from threads where person_id = $1
           having max(number) + 1 = $2 and count(*) filter (where not closed) < $3
           returning id as "id: ThreadId""#,
        person.0,
        number,
        most,
        now,
    )
    .fetch_optional(conn)
    .await
}

/// True only for the first caller, which then announces the new thread.
pub async fn announce(conn: &mut Conn, id: ThreadId) -> sqlx::Result<bool> {
    sqlx::query!("update threads set announced = true where id = $1 and not announced", id.0)
        .execute(conn)
        .await
        .map(|done| done.rows_affected() == 1)
}

/// Closes a thread. The approvals that waited there are declined.
pub async fn close(conn: &mut Conn, id: ThreadId) -> sqlx::Result<()> {
    sqlx::query!(
        "with declined as (
             update approvals set state = 'declined' where thread_id = $1 and state = 'waiting')
         update threads set closed = true where id = $1",
        id.0,
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn reopen(conn: &mut Conn, id: ThreadId) -> sqlx::Result<()> {
    sqlx::query!("update threads set closed = false where id = $1", id.0)
        .execute(conn)
        .await
        .map(drop)
}

/// Until `until`, the thread's texts are answers to a command's question.
pub async fn set_dialogue(
    conn: &mut Conn,
    id: ThreadId,
    until: Option<DateTime<Utc>>,
) -> sqlx::Result<()> {
    let query = sqlx::query!("update threads set dialogue_until = $2 where id = $1", id.0, until);
    query.execute(conn).await.map(drop)
}

/// Hides the thread's history from models.
pub async fn clear(conn: &mut Conn, id: ThreadId) -> sqlx::Result<()> {
    sqlx::query!(
        "update threads
         set cleared_through = last.message, summarised_through = last.message,
             changes_cleared_through = last.change,
             summary = null, summary_epoch = summary_epoch + 1, last_list = '{}'
         from (select (select coalesce(max(id), 0) from messages where thread_id = $1) as message,
                      (select coalesce(max(id), 0) from changes where thread_id = $1) as change) last
         where id = $1",
        id.0
    )
    .execute(conn)
    .await
    .map(drop)
}

pub async fn set_safe(conn: &mut Conn, id: ThreadId, safe: bool) -> sqlx::Result<()> {
    sqlx::query!("update threads set safe = $2 where id = $1", id.0, safe)
        .execute(conn)
        .await
        .map(drop)
}

pub async fn set_agent(conn: &mut Conn, id: ThreadId, agent: &str) -> sqlx::Result<()> {
    sqlx::query!("update threads set agent = $2 where id = $1", id.0, agent)
        .execute(conn)
        .await
        .map(drop)
}

pub async fn set_delegation(conn: &mut Conn, id: ThreadId, on: bool) -> sqlx::Result<()> {
    sqlx::query!("update threads set delegation = $2 where id = $1", id.0, on)
        .execute(conn)
        .await
        .map(drop)
}

/// Stores a summary, unless the one that it builds on has been thrown away since `thread` was read.
pub async fn set_summary(
    conn: &mut Conn,
    thread: &Thread,
    summary: &str,
    through: MessageId,
) -> sqlx::Result<()> {
    sqlx::query!(
        "update threads set summary = $3, summarised_through = $4
         where id = $1 and summary_epoch = $2",
        thread.id.0,
        thread.summary_epoch,
        summary,
        through.0,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Drops the summaries of `threads` and any that draw on `runs`, as a summary may paraphrase a
/// fact. The thread's next text triggers a new one from the remaining messages.
pub async fn restart_summaries(
    conn: &mut Conn,
    runs: &[RunId],
    threads: &[ThreadId],
) -> sqlx::Result<()> {
    // A new epoch invalidates any summary that is being written.
    sqlx::query!(
        "update threads
         set summary = case when first > summarised_through then summary end,
             summarised_through = case when first > summarised_through then summarised_through
                                       else cleared_through end,
             summary_epoch = summary_epoch + 1
         from (select thread_id, min(id) as first
               from (select thread_id, id from messages
                     where run_id = any($1)
                       and id > (select cleared_through from threads where id = thread_id)
                     union all select unnest($2::bigint[]), 0) sources
               group by thread_id) hidden
         where id = hidden.thread_id",
        runs as _,
        threads as _,
    )
    .execute(conn)
    .await
    .map(drop)
}
