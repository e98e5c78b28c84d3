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
    /// What prompts show, if it was sent in another language or with other formats.
    pub english: Option<&'a str>,
    #[serde(flatten)]
    pub notes: Option<&'a Notes>,
}

impl<'a> Row<'a> {
    /// A person's text.
    pub fn received(message: NewMessage<'a>, provider_id: Option<&'a str>) -> Self {
        Self { message, provider_id, english: None, notes: None }
    }
}

/// Returns their ids, in order.
pub async fn insert(conn: &mut Conn, messages: &[Row<'_>]) -> sqlx::Result<Vec<MessageId>> {
    let mut ids = sqlx::query_scalar!(
        r#"insert into messages
               (person_id, thread_id, run_id, kind, address, provider_id, body, untrusted, sent_at,
                redacted, codes, question, agent, mentions)
           select person, thread, run, kind, address, provider_id, coalesce(whole, body), untrusted,
                  sent_at, coalesce(redacted, case when whole is null then english end),
                  coalesce(codes, '{}'), question, agent, mentions
           from jsonb_to_recordset($1) as message(
               person bigint, thread bigint, run uuid, kind text, address text, provider_id text,
               body text, untrusted boolean, sent_at timestamptz, english text, whole text,
               redacted text, codes text[], question text, agent text, mentions text)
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
#[derive(Clone, Default, Serialize)]
pub struct Notes {
    /// The whole of it, for the history, where only a part was sent.
    pub whole: Option<String>,
    /// What a model may see of it, where it holds approval codes or `whole` is not in English.
    pub redacted: Option<String>,
    pub codes: Vec<String>,
    pub question: Option<Question>,
    /// The specialist that wrote it, or that asked its question.
    pub agent: Option<String>,
    /// The ids of what it showed, one a line.
    pub mentions: Option<String>,
    /// Whether it says that it is late, so that the outbox does not say so again.
    #[serde(skip)]
    pub says_late: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum Question {
    Open,
    /// Whether the time zone that we guessed is right.
    Zone,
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
