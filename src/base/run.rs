//! One durable piece of work, and the messages around it.

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::{
    address::Address,
    ids::{MessageId, PersonId, RunId, ThreadId},
};

#[derive(Debug, Clone, Serialize)]
pub struct Run {
    pub id: RunId,
    pub person: PersonId,
    pub thread: ThreadId,
    /// Where the answer goes.
    pub address: Address,
    pub kind: RunKind,
    pub request: String,
    /// A primary agent for this run alone, in place of the thread's.
    pub agent: Option<String>,
    /// Whether the request itself carries outsiders' words.
    pub untrusted: bool,
    /// Time phrases in the request count from here.
    pub said_at: DateTime<Utc>,
    /// The message that its text quotes, or under which a button was tapped.
    pub quotes: Option<MessageId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum RunKind {
    Text,
    Command,
    /// An answer to a request for approval, such as "OK 4821".
    Approval,
    /// A reminder's prompt.
    Scheduled,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum RunState {
    Done,
    Failed,
    Cancelled,
    /// Its text was answered together with an earlier one.
    Merged,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum MessageKind {
    /// What the person sent. The others are ours.
    Text,
    Acknowledgement,
    Answer,
    Reminder,
    Notice,
}
