//! Puts a run's model calls and its journal together into what it did, and why.
//!
//! An entry that cannot be read is left out, so that a run from an older version still shows.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{
    paging::Window,
    rows::{Call, Entry, Message, Receipt, Run, messages, runs, trace},
};
use crate::{
    db::Conn,
    engine::{plan::Assignment, run::JournalPath},
};

const MOST_MESSAGES: i64 = 200;

#[derive(Serialize, ToSchema)]
pub struct Timeline {
    #[serde(flatten)]
    run: Run,
    /// What its agents were told of the person and the conversation. Not kept for a direct answer.
    context: Option<String>,
    calls: Vec<ModelCall>,
    tool_calls: Vec<ToolCall>,
    receipts: Vec<Receipt>,
    /// Oldest first.
    messages: Vec<Message>,
}

#[derive(Serialize, ToSchema)]
struct ModelCall {
    #[serde(flatten)]
    call: Call,
    /// The model's words, where the journal holds them.
    reply: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct ToolCall {
    /// Its place in the run, such as `step/0/turn/1/call/0`.
    path: String,
    tool: String,
    /// As the model wrote them.
    arguments: Option<String>,
    /// What the policy judged it as, such as `read`, `change` or `reach`.
    effect: Option<String>,
    /// `read`, `changed`, `asked` (for approval), `repeated` (and not made again) or `refused`.
    verdict: Option<String>,
    /// What the model was told.
    result: Option<String>,
    untrusted: bool,
    started_at: DateTime<Utc>,
    finished_at: DateTime<Utc>,
}

pub async fn of_run(conn: &mut Conn, id: Uuid) -> sqlx::Result<Timeline> {
    let run = runs::get(conn, id).await?;
    let entries = trace::journal(conn, id).await?;
    let journal = Journal::read(&entries);
    let with_reply = |call: Call| {
        let reply = journal.text(&call.path.clone().into(), "/text").filter(|_| !call.failed);
        ModelCall { call, reply }
    };
    let filter = messages::Filter { run: Some(id), ..Default::default() };
    let window = Window { after: None, limit: MOST_MESSAGES };
    Ok(Timeline {
        context: journal.context(),
        calls: trace::model_calls(conn, id).await?.into_iter().map(with_reply).collect(),
        tool_calls: entries.iter().filter_map(|entry| journal.tool_call(entry)).collect(),
        receipts: trace::receipts(conn, id).await?,
        messages: messages::list(conn, &filter, window).await?.into_iter().rev().collect(),
        run,
    })
}

struct Journal<'a>(HashMap<&'a JournalPath, (&'a Entry, Value)>);

impl<'a> Journal<'a> {
    fn read(entries: &'a [Entry]) -> Self {
        let value = |entry: &Entry| serde_json::from_str(&entry.value).unwrap_or_default();
        Self(entries.iter().map(|entry| (&entry.path, (entry, value(entry)))).collect())
    }

    fn text(&self, path: &JournalPath, pointer: &str) -> Option<String> {
        self.0.get(path)?.1.pointer(pointer)?.as_str().map(str::to_owned)
    }

    fn context(&self) -> Option<String> {
        let assignment = Assignment::deserialize(&self.0.get(&Assignment::PATH)?.1).ok()?;
        Some(assignment.briefing.prompt())
    }

    fn tool_call(&self, entry: &Entry) -> Option<ToolCall> {
        let place = entry.path.turn_and_index();
        // A turn's calls go one after another, so each starts when the entry before it is written.
        let earlier = place.as_ref().and_then(|(turn, _)| {
            let of_turn =
                |it: &&Entry| it.path == *turn || (it.tool.is_some() && it.path.is_within(turn));
            let times = self.0.values().map(|(it, _)| *it).filter(of_turn).map(|it| it.created_at);
            times.filter(|&time| time < entry.created_at).max()
        });
        Some(ToolCall {
            tool: entry.tool.clone()?,
            path: entry.path.to_string(),
            arguments: place
                .and_then(|(turn, index)| self.text(&turn, &format!("/calls/{index}/arguments"))),
            effect: entry.effect.clone(),
            verdict: self.text(&entry.path, "/verdict"),
            result: self.text(&entry.path, "/outcome/content"),
            untrusted: entry.untrusted,
            started_at: earlier.unwrap_or(entry.created_at),
            finished_at: entry.created_at,
        })
    }
}
