//! Decides which thread a text belongs to, and whether it waits its turn there.

use chrono::{DateTime, Utc};

use crate::{
    commands,
    domain::{PersonId, RunKind, ThreadId},
    store::{Conn, approvals, threads},
    tools::approvals::Answer,
};

pub struct Route {
    pub thread: ThreadId,
    pub kind: RunKind,
    pub request: String,
}

pub async fn route(
    conn: &mut Conn,
    person: PersonId,
    text: &str,
    now: DateTime<Utc>,
) -> sqlx::Result<Route> {
    let request = text.trim().to_owned();
    if let Some(answer) = Answer::parse(text)
        && let Some(thread) = approvals::thread_asking(conn, person, &answer.code, now).await?
    {
        return Ok(Route { thread, kind: RunKind::Approval, request });
    }
    let kind = if commands::is_command(text) { RunKind::Command } else { RunKind::Text };
    Ok(Route { thread: threads::main(conn, person).await?, kind, request })
}
