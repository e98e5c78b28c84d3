//! Stores messages in both directions.

use chrono::{DateTime, Utc};

use super::Conn;
use crate::domain::{Address, MessageId, MessageKind, PersonId, Run, RunId, Text, ThreadId};

pub struct NewMessage<'a> {
    pub person: PersonId,
    pub thread: ThreadId,
    pub run: Option<RunId>,
    pub kind: MessageKind,
    /// The person's end of it.
    pub address: &'a Address,
    pub text: &'a Text,
    pub sent_at: DateTime<Utc>,
}

impl<'a> NewMessage<'a> {
    pub fn of_run(run: &'a Run, kind: MessageKind, text: &'a Text, sent_at: DateTime<Utc>) -> Self {
        let Run { id, person, thread, ref address, .. } = *run;
        Self { person, thread, run: Some(id), kind, address, text, sent_at }
    }
}

pub async fn insert(
    conn: &mut Conn,
    message: &NewMessage<'_>,
    provider_id: Option<&str>,
) -> sqlx::Result<MessageId> {
    sqlx::query_scalar!(
        r#"insert into messages
               (person_id, thread_id, run_id, kind, address, provider_id, body, untrusted, sent_at)
           values ($1, $2, $3, $4, $5, $6, $7, $8, $9) returning id as "id: MessageId""#,
        message.person.0,
        message.thread.0,
        message.run.map(|run| run.0),
        message.kind as MessageKind,
        message.address.to_string(),
        provider_id,
        message.text.body,
        message.text.untrusted,
        message.sent_at,
    )
    .fetch_one(conn)
    .await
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
