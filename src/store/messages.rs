//! Stores messages in both directions.

use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::types::Json;

use super::Conn;
use crate::domain::{Address, MessageId, MessageKind, PersonId, Run, RunId, Text, ThreadId};

#[derive(Clone, Copy, Serialize)]
pub struct NewMessage<'a> {
    pub person: PersonId,
    pub thread: ThreadId,
    pub run: Option<RunId>,
    pub kind: MessageKind,
    /// The person's end of it.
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

/// Puts the whole of a run's answer in the history, where only a part of it was sent.
pub async fn set_answer(conn: &mut Conn, run: RunId, body: &str) -> sqlx::Result<()> {
    sqlx::query!("update messages set body = $2 where run_id = $1 and kind = 'answer'", run.0, body)
        .execute(conn)
        .await
        .map(drop)
}
