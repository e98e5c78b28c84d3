//! Forgotten facts, and every place that may quote one.

use chrono::{DateTime, Utc};
use futures::stream::BoxStream;

use super::json_text::json_text;
use crate::{
    base::{MessageKind, PersonId, RunId, ThreadId, Words},
    db::Conn,
    engine::reply::KeptAnswer,
    features::memory::store::FactId,
};

pub struct Forgotten {
    pub id: FactId,
    pub person: PersonId,
    pub saved_by: Option<RunId>,
    pub text: String,
    pub stems: Vec<String>,
    pub created_at: DateTime<Utc>,
    pub forgotten_at: DateTime<Utc>,
}

/// A checked query for forgotten facts.
macro_rules! select {
    ($rest:literal, $($argument:expr),*) => {
        sqlx::query_as!(
            Forgotten,
            r#"select id, person_id as person, run_id as "saved_by: _", text, created_at,
                      tsvector_to_array(words) as "stems!", forgotten_at as "forgotten_at!"
               from facts where forgotten_at is not null "#
                + $rest,
            $($argument),*
        )
    };
}

pub async fn find(conn: &mut Conn, id: FactId) -> sqlx::Result<Option<Forgotten>> {
    select!("and id = $1", id.0).fetch_optional(conn).await
}

pub async fn hidden_before(conn: &mut Conn, time: DateTime<Utc>) -> sqlx::Result<Vec<Forgotten>> {
    select!("and hidden_at <= $1 order by hidden_at, id", time).fetch_all(conn).await
}

/// Those that were forgotten before an upgrade.
pub async fn not_yet_hidden(conn: &mut Conn) -> sqlx::Result<Vec<Forgotten>> {
    select!("and hidden_at is null order by id",).fetch_all(conn).await
}

pub async fn mark(conn: &mut Conn, id: FactId, now: DateTime<Utc>) -> sqlx::Result<()> {
    sqlx::query!(
        "update facts set forgotten = true, forgotten_at = $2, hidden_at = $2 where id = $1",
        id.0,
        now
    )
    .execute(conn)
    .await
    .map(drop)
}

/// False if it is hidden already, or has been brought back.
pub async fn mark_hidden(conn: &mut Conn, id: FactId, now: DateTime<Utc>) -> sqlx::Result<bool> {
    sqlx::query!(
        "update facts set hidden_at = $2
         where id = $1 and forgotten_at is not null and hidden_at is null",
        id.0,
        now
    )
    .execute(conn)
    .await
    .map(|done| done.rows_affected() > 0)
}

pub async fn bring_back(conn: &mut Conn, id: FactId) -> sqlx::Result<()> {
    sqlx::query!(
        "with shown as (delete from hidden_runs where fact_id = $1)
         update facts set forgotten = false, forgotten_at = null, hidden_at = null where id = $1",
        id.0
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Keeps `runs` out of every prompt and search. Returns those that this fact did not hide already.
pub async fn hide(conn: &mut Conn, fact: FactId, runs: &[RunId]) -> sqlx::Result<Vec<RunId>> {
    sqlx::query_scalar!(
        r#"insert into hidden_runs (run_id, fact_id) select id, $1 from runs where id = any($2)
           on conflict do nothing returning run_id as "run: RunId""#,
        fact.0,
        runs as _,
    )
    .fetch_all(conn)
    .await
}

/// Hides `run` for as long as any of `facts` that is forgotten now stays so.
pub async fn hide_with(conn: &mut Conn, facts: &[FactId], run: RunId) -> sqlx::Result<()> {
    sqlx::query!(
        "insert into hidden_runs (run_id, fact_id)
         select $2, id from facts where id = any($1) and forgotten on conflict do nothing",
        facts as _,
        run.0,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// The run that each thread which knew the fact is working on. Those behind it have no prompt yet.
pub async fn runs_under_way(conn: &mut Conn, fact: &Forgotten) -> sqlx::Result<Vec<RunId>> {
    sqlx::query_scalar!(
        r#"select distinct on (threads.id) runs.id as "id: RunId"
           from facts fact
           join threads on threads.person_id = fact.person_id
                       and coalesce(fact.thread_id = threads.id, true)
           join runs on runs.thread_id = threads.id
           where fact.id = $1 and state = 'open' and kind in ('text', 'scheduled')
           order by threads.id, job_id"#,
        fact.id.0,
    )
    .fetch_all(conn)
    .await
}

pub async fn hides_open_run(conn: &mut Conn, fact: FactId) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select exists(select from hidden_runs join runs on id = run_id
                         where fact_id = $1 and state = 'open') as "open!""#,
        fact.0
    )
    .fetch_one(conn)
    .await
}

/// The facts that are still known wherever this one was, each with the stems that the two share.
pub async fn kept_facts(
    conn: &mut Conn,
    fact: &Forgotten,
) -> sqlx::Result<Vec<(String, Vec<String>)>> {
    sqlx::query!(
        r#"select kept.text, shared_stems(kept.words, fact.words) as "stems!"
           from facts fact join facts kept using (person_id)
           where fact.id = $1 and not kept.forgotten
             and (kept.thread_id is null or kept.thread_id = fact.thread_id)"#,
        fact.id.0
    )
    .map(|row| (row.text, row.stems))
    .fetch_all(conn)
    .await
}

pub struct Summary {
    pub thread: ThreadId,
    pub text: String,
    /// Those that it shares with the fact.
    pub stems: Vec<String>,
}

pub async fn summaries(conn: &mut Conn, fact: &Forgotten) -> sqlx::Result<Vec<Summary>> {
    sqlx::query_as!(
        Summary,
        r#"select threads.id as thread, summary as "text!",
                  shared_stems(to_tsvector('english', summary), fact.words) as "stems!"
           from facts fact join threads using (person_id) where fact.id = $1 and summary is not null"#,
        fact.id.0
    )
    .fetch_all(conn)
    .await
}

pub struct Message {
    pub run: RunId,
    pub kind: MessageKind,
    pub body: String,
    /// Those that it shares with the fact.
    pub stems: Vec<String>,
    pub sent_at: DateTime<Utc>,
    /// Whether its run called a model, in a thread that knew the fact.
    pub was_prompted: bool,
}

/// The messages of the runs that began before the fact was forgotten or that it hides, oldest first.
pub fn messages<'c>(conn: &'c mut Conn, fact: &Forgotten) -> BoxStream<'c, sqlx::Result<Message>> {
    sqlx::query_as!(
        Message,
        r#"select runs.id as run, message.kind as "kind: _", body, sent_at,
                  shared_stems(
                      case when cardinality(codes) = 0 then message.words
                           -- The words around every approval say nothing of any fact.
                           else to_tsvector('english', regexp_replace(
                               coalesce(redacted, body),
                               'Needs your approval:|Reply OK \d+ or NO \d+|\[code hidden\]',
                               '', 'g')) end,
                      fact.words) as "stems!",
                  coalesce(fact.thread_id = runs.thread_id, true)
                      and exists(select from model_calls where run_id = runs.id) as "was_prompted!"
           from facts fact
           join messages message on message.person_id = fact.person_id
           join runs on runs.id = message.run_id
           where fact.id = $1
             and (said_at <= forgotten_at
                  or runs.id in (select run_id from hidden_runs where fact_id = $1))
           order by message.id"#,
        fact.id.0
    )
    .fetch(conn)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type)]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum RecordKind {
    Journal,
    Steps,
    /// The request of a run that has no text of its own, such as one that was merged into another.
    Request,
    Change,
    Approval,
    LongAnswer,
}

pub struct Record {
    pub kind: RecordKind,
    /// The id of its run for the first three kinds, and otherwise its own.
    pub key: String,
}

/// Text from a [`Record`].
pub struct Passage {
    pub kind: RecordKind,
    pub key: String,
    pub text: String,
    /// Those that it shares with the fact.
    pub stems: Vec<String>,
    pub at: DateTime<Utc>,
}

/// The runs that were asked for before the fact was forgotten, have ended, and still have a journal.
pub async fn journaled_runs(conn: &mut Conn, fact: &Forgotten) -> sqlx::Result<Vec<RunId>> {
    sqlx::query_scalar!(
        r#"select id as "id: RunId" from runs
           where person_id = $2 and state <> 'open'
             and said_at <= (select forgotten_at from facts where facts.id = $1)
             and exists(select from journal where run_id = runs.id)"#,
        fact.id.0,
        fact.person.0,
    )
    .fetch_all(conn)
    .await
}

/// One passage for each journal entry of `runs`.
pub async fn journal_passages(
    conn: &mut Conn,
    fact: &Forgotten,
    runs: &[RunId],
) -> sqlx::Result<Vec<Passage>> {
    let entries = sqlx::query!(
        r#"select run_id::text as "run!", value::text as "value!" from journal
           where run_id = any($1::uuid[])"#,
        runs as _,
    )
    .map(|row| (row.run, json_text(&row.value)));
    let (keys, texts): (Vec<String>, Vec<String>) =
        entries.fetch_all(&mut *conn).await?.into_iter().unzip();
    sqlx::query_as!(
        Passage,
        r#"select 'journal' as "kind!: _", key as "key!", entry.text as "text!", said_at as "at!",
                  shared_stems(to_tsvector('english', unquoted(entry.text)), fact.words) as "stems!"
           from unnest($2::text[], $3::text[]) entry (key, text)
           join runs on runs.id = key::uuid
           join facts fact on fact.id = $1"#,
        fact.id.0,
        &keys,
        &texts,
    )
    .fetch_all(conn)
    .await
}

/// One passage for each of `answers` that was written before the fact was forgotten.
pub async fn answer_passages(
    conn: &mut Conn,
    fact: &Forgotten,
    answers: Vec<KeptAnswer>,
) -> sqlx::Result<Vec<Passage>> {
    let (ids, texts, times): (Vec<_>, Vec<_>, Vec<_>) =
        answers.into_iter().map(|it| (it.id, it.text, it.written_at)).collect();
    sqlx::query_as!(
        Passage,
        r#"select 'long_answer' as "kind!: _", key::text as "key!", answer.text as "text!", at as "at!",
                  shared_stems(to_tsvector('english', replace(unquoted(answer.text), '\n', ' ')),
                               fact.words) as "stems!"
           from unnest($2::bigint[], $3::text[], $4::timestamptz[]) answer (key, text, at)
           join facts fact on fact.id = $1 and at <= forgotten_at"#,
        fact.id.0,
        &ids,
        &texts,
        &times,
    )
    .fetch_all(conn)
    .await
}

/// All else that was written down beside the person's messages before the fact was forgotten, and
/// the approvals that the runs which it hides have asked for since.
pub async fn passages<'c>(
    conn: &'c mut Conn,
    fact: &Forgotten,
) -> sqlx::Result<BoxStream<'c, sqlx::Result<Passage>>> {
    // The phrases beside a text may hold in full what the text has cut short.
    let decoded = sqlx::query!(
        r#"select 'change ' || id as "key!", words as "words?", null::text as "arguments?"
           from changes where person_id = $1 and words is not null
           union all
           select 'approval ' || id, words, arguments::text from approvals where person_id = $1"#,
        fact.person.0
    )
    .map(|row| {
        let phrases = row.words.as_ref().map(Words::english_within).unwrap_or_default().join(" ");
        let arguments = row.arguments.as_deref().map(json_text).unwrap_or_default();
        (row.key, format!("{arguments}\n{phrases}"))
    });
    let (keys, texts): (Vec<String>, Vec<String>) =
        decoded.fetch_all(&mut *conn).await?.into_iter().unzip();
    let passages = sqlx::query_as!(
        Passage,
        r#"with run as (select * from runs where person_id = $2 and state <> 'open'),
           decoded (key, text) as (select * from unnest($3::text[], $4::text[])),
           passage (kind, key, text, at) as (
               select 'steps', id::text, concat_ws(' ', task, result), said_at
               from run join steps on run_id = id
               union all
               select 'request', id::text, request, said_at from run
               where not exists(select from messages where run_id = run.id and kind = 'text')
               union all
               select 'change', id::text, concat_ws(' ', receipt, decoded.text), created_at
               from changes left join decoded on key = 'change ' || id where person_id = $2
               union all
               select 'approval', id::text, concat_ws(' ', summary, decoded.text), said_at
               from approvals left join decoded on key = 'approval ' || id where person_id = $2)
           select kind as "kind!: _", key as "key!", passage.text as "text!", at as "at!",
                  shared_stems(to_tsvector('english', replace(unquoted(passage.text), '\n', ' ')),
                               fact.words) as "stems!"
           from facts fact
           join passage on at <= forgotten_at
               or (kind = 'approval' and at in (select said_at from run join hidden_runs
                                                on run_id = run.id and fact_id = $1))
           where fact.id = $1"#,
        fact.id.0,
        fact.person.0,
        &keys,
        &texts,
    );
    Ok(passages.fetch(conn))
}

/// Deletes the fact, the exchanges of `runs`, and `records` other than changes and long answers. A
/// message takes its parts and its files with it. Runs and steps keep their rows, without their words.
pub async fn erase(
    conn: &mut Conn,
    fact: FactId,
    runs: &[RunId],
    records: &[Record],
) -> sqlx::Result<()> {
    sqlx::query!(
        "with no_messages as (delete from messages where run_id = any($6::uuid[])),
         no_journals as (delete from journal where run_id = any($6::uuid[] || $2::text[]::uuid[])),
         blank_steps as (
             update steps set task = '', result = null where run_id = any($6::uuid[] || $3::text[]::uuid[])),
         blank_runs as (update runs set request = '' where id = any($6::uuid[] || $4::text[]::uuid[])),
         -- A provider's message may quote too little of the fact to be matched, so all of them go.
         no_errors as (
             update model_calls set error = null
             where error is not null and person_id = (select person_id from facts where id = $1)),
         no_approvals as (delete from approvals where id = any($5::text[]::bigint[]))
         delete from facts where id = $1",
        fact.0,
        &keys(records, RecordKind::Journal),
        &keys(records, RecordKind::Steps),
        &keys(records, RecordKind::Request),
        &keys(records, RecordKind::Approval),
        runs as _,
    )
    .execute(conn)
    .await
    .map(drop)
}

pub fn keys(records: &[Record], kind: RecordKind) -> Vec<String> {
    records.iter().filter(|record| record.kind == kind).map(|record| record.key.clone()).collect()
}
