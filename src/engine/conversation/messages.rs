//! Stores messages in both directions.

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::types::Json;

use crate::{
    base::{Address, MessageId, MessageKind, PersonId, Run, RunId, Text, ThreadId},
    db::Conn,
};

#[derive(Clone, Copy, Serialize)]
pub struct NewMessage<'a> {
    pub person: PersonId,
    pub thread: ThreadId,
    pub run: Option<RunId>,
    pub kind: MessageKind,
    /// The person's address.
    pub address: &'a Address,
    #[serde(flatten)]
    pub text: &'a Text,
    pub sent_at: DateTime<Utc>,
}

impl<'a> NewMessage<'a> {
    pub fn of_run(run: &'a Run, kind: MessageKind, text: &'a Text, sent_at: DateTime<Utc>) -> Self {
        let Run { id, person, thread, ref address, .. } = *run;
        Self { person, thread, run: Some(id), kind, address, text, sent_at }
    }
}

#[derive(Serialize)]
pub struct Row<'a> {
    #[serde(flatten)]
    pub message: NewMessage<'a>,
    /// The channel's id, for a text that came by one.
    pub provider_id: Option<&'a str>,
}

/// Returns their ids, in order.
pub async fn insert(conn: &mut Conn, messages: &[Row<'_>]) -> sqlx::Result<Vec<MessageId>> {
    let mut ids = sqlx::query_scalar!(
        r#"insert into messages
               (person_id, thread_id, run_id, kind, address, provider_id, body, untrusted, sent_at)
           select * from jsonb_to_recordset($1) as message(
               person bigint, thread bigint, run uuid, kind text, address text, provider_id text,
               body text, untrusted boolean, sent_at timestamptz)
           returning id as "id: MessageId""#,
        Json(messages) as _,
    )
    .fetch_all(conn)
    .await?;
    ids.sort_unstable();
    Ok(ids)
}

/// Hands the text of a merged run to the run that answers it.
pub async fn move_to_run(conn: &mut Conn, from: RunId, to: RunId) -> sqlx::Result<()> {
    sqlx::query!("update messages set run_id = $2 where run_id = $1", from.0, to.0)
        .execute(conn)
        .await
        .map(drop)
}

/// What is stored beside the text of a run's answer.
#[derive(Clone, Default, PartialEq, Eq, Serialize)]
pub struct Notes {
    /// The whole of it, for the history, where only a part was sent.
    pub whole: Option<String>,
    /// What a model may see of it, where it holds approval codes.
    pub redacted: Option<String>,
    pub codes: Vec<String>,
    pub question: Option<Question>,
    /// The specialist that wrote it, or that asked its question.
    pub agent: Option<String>,
    /// The ids of what it showed, one a line.
    pub mentions: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Question {
    Open,
    /// Whether the time zone that we guessed is right.
    Zone,
}

/// Stores the notes on each run's answer. Most answers have none, and cost no statement.
pub async fn annotate(conn: &mut Conn, answers: &[(RunId, &Notes)]) -> sqlx::Result<()> {
    let (runs, notes): (Vec<RunId>, Vec<&Notes>) =
        answers.iter().filter(|(_, notes)| **notes != Notes::default()).copied().unzip();
    if runs.is_empty() {
        return Ok(());
    }
    let runs: Vec<_> = runs.iter().map(|run| run.0).collect();
    sqlx::query!(
        "update messages
         set body = coalesce(whole, body), redacted = note.redacted, codes = note.codes,
             question = note.question, agent = note.agent, mentions = note.mentions
         from rows from (
             unnest($1::uuid[]),
             jsonb_to_recordset($2) as (whole text, redacted text, codes text[], question text,
                                        agent text, mentions text)
         ) note(run, whole, redacted, codes, question, agent, mentions)
         where run_id = any(array(select unnest($1::uuid[]))) and run_id = run and kind = 'answer'",
        &runs,
        Json(notes) as _,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// Makes prompts and searches see `redacted` in place of the text that started `run`.
pub async fn redact_text(conn: &mut Conn, run: RunId, redacted: &str) -> sqlx::Result<()> {
    sqlx::query!(
        "update messages set redacted = $2 where run_id = $1 and kind = 'text'",
        run.0,
        redacted
    )
    .execute(conn)
    .await
    .map(drop)
}
