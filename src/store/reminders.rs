//! Reminders, indexed by when each is next due.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use super::Conn;
use crate::{
    domain::{Address, PersonId, ReminderId, ThreadId},
    when::Schedule,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum ReminderKind {
    /// Sends its text as it stands.
    Say,
    /// Starts a run with its text as the request. `workflow:NAME` runs that workflow.
    Prompt,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum ReminderState {
    Live,
    Paused,
    Done,
    Deleted,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Reminder {
    pub id: ReminderId,
    pub thread: ThreadId,
    pub address: Address,
    pub kind: ReminderKind,
    pub text: String,
    pub schedule: Json<Schedule>,
    pub state: ReminderState,
    pub next_at: DateTime<Utc>,
    pub untrusted: bool,
    pub version: i32,
}

/// Stores a new reminder. Its `id` and `version` are the database's to choose.
pub async fn insert(
    conn: &mut Conn,
    person: PersonId,
    reminder: &Reminder,
    now: DateTime<Utc>,
) -> sqlx::Result<ReminderId> {
    sqlx::query_scalar!(
        r#"insert into reminders (person_id, thread_id, address, kind, text, schedule, state,
                                  next_at, untrusted, created_at)
           values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) returning id as "id: ReminderId""#,
        person.0,
        reminder.thread.0,
        reminder.address.to_string(),
        reminder.kind as ReminderKind,
        reminder.text,
        &reminder.schedule as _,
        reminder.state as ReminderState,
        reminder.next_at,
        reminder.untrusted,
        now,
    )
    .fetch_one(conn)
    .await
}

pub async fn save(conn: &mut Conn, reminder: &Reminder) -> sqlx::Result<()> {
    sqlx::query!(
        "update reminders
         set text = $2, schedule = $3, state = $4, next_at = $5, untrusted = $6,
             version = version + 1
         where id = $1",
        reminder.id.0,
        reminder.text,
        &reminder.schedule as _,
        reminder.state as ReminderState,
        reminder.next_at,
        reminder.untrusted,
    )
    .execute(conn)
    .await
    .map(drop)
}

/// One of the person's reminders, in any state.
pub async fn find(
    conn: &mut Conn,
    person: PersonId,
    id: ReminderId,
) -> sqlx::Result<Option<Reminder>> {
    sqlx::query_as!(
        Reminder,
        r#"select id, thread_id as thread, address as "address: _", kind as "kind: _", text,
                  schedule as "schedule: _", state as "state: _", next_at, untrusted, version
           from reminders where person_id = $1 and id = $2"#,
        person.0,
        id.0,
    )
    .fetch_optional(conn)
    .await
}

/// The person's live and paused reminders, soonest first.
pub async fn current(conn: &mut Conn, person: PersonId) -> sqlx::Result<Vec<Reminder>> {
    sqlx::query_as!(
        Reminder,
        r#"select id, thread_id as thread, address as "address: _", kind as "kind: _", text,
                  schedule as "schedule: _", state as "state: _", next_at, untrusted, version
           from reminders where person_id = $1 and state in ('live', 'paused')
           order by next_at, id"#,
        person.0,
    )
    .fetch_all(conn)
    .await
}

pub struct Upcoming {
    pub id: ReminderId,
    pub person: PersonId,
    pub next_at: DateTime<Utc>,
}

/// Everyone's live reminders that are due by `horizon`, soonest first.
pub async fn upcoming(
    conn: &mut Conn,
    horizon: DateTime<Utc>,
    limit: i64,
) -> sqlx::Result<Vec<Upcoming>> {
    sqlx::query_as!(
        Upcoming,
        "select id, person_id as person, next_at from reminders
         where state = 'live' and next_at <= $1 order by next_at, id limit $2",
        horizon,
        limit,
    )
    .fetch_all(conn)
    .await
}
