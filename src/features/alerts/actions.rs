//! Starts and stops watches: stored searches that text the person about each new match.

use async_trait::async_trait;
use chrono::{DateTime, TimeDelta};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

use super::store::{self, Watch, WatchId};
use crate::{
    base::{Address, PersonId, Text, one_line},
    connectors::mail::Query,
    db::Conn,
    engine::tool::{ActionError, ActionResult, Reversal, Scope, Undone, quote},
};

pub const INTERVAL: TimeDelta = TimeDelta::minutes(2);
const MOST_WATCHES: usize = 10;

/// Reads a search that can be watched.
pub fn query(text: &str, now: DateTime<Tz>) -> ActionResult<Query> {
    let query = Query::parse(text, now)?;
    if query.has_dates() {
        return Err(ActionError::refused("A watch covers all mail from now on. Leave dates out."));
    }
    Ok(query)
}

pub async fn start(scope: &mut Scope<'_>, search: &str, address: Address) -> ActionResult<Text> {
    query(search, scope.now.with_timezone(&scope.person.zone))?;
    let mut watch = Watch {
        id: WatchId(0),
        person: scope.person.id,
        thread: scope.thread,
        address,
        query: one_line(search),
        untrusted: scope.untrusted,
        since: scope.now,
    };
    let current = store::current(scope.conn, watch.person).await?;
    if let Some(same) = current.iter().find(|it| it.query.eq_ignore_ascii_case(&watch.query)) {
        return Ok(line("Already watching for", same));
    }
    if current.len() >= MOST_WATCHES {
        return Err(ActionError::refused(format!(
            "You can have at most {MOST_WATCHES} watches. Stop one first."
        )));
    }
    watch.id = store::insert(scope.conn, &watch, scope.now + INTERVAL).await?;
    let reversal = WatchBefore { id: watch.id, stopped: true };
    Ok(scope.record(line("Watching for", &watch), reversal).await?)
}

pub async fn stop(scope: &mut Scope<'_>, id: WatchId) -> ActionResult<Text> {
    let watch = find(scope.conn, scope.person.id, id).await?;
    store::set_stopped(scope.conn, id, true, scope.now).await?;
    let reversal = WatchBefore { id, stopped: false };
    Ok(scope.record(line("Stopped watching for", &watch), reversal).await?)
}

/// A watch of this person's that has not been stopped.
pub async fn find(conn: &mut Conn, person: PersonId, id: WatchId) -> ActionResult<Watch> {
    let found = store::current(conn, person).await?.into_iter().find(|watch| watch.id == id);
    found.ok_or_else(|| ActionError::refused("There is no such watch."))
}

/// `lead`, then what the watch looks for.
pub fn line(lead: &str, watch: &Watch) -> Text {
    Text::marked(format!("{lead} {}", describe(&watch.query)), watch.untrusted)
}

pub fn describe(query: &str) -> String {
    match query.trim() {
        "" => "any new mail".into(),
        query => format!("new mail that matches {}", quote(query)),
    }
}

pub fn numbered(all: &[Watch]) -> Text {
    if all.is_empty() {
        return Text::trusted("I am not watching for any mail.");
    }
    let lines = (1..).zip(all).map(|(number, watch)| line(&format!("{number}. For"), watch));
    Text::join([Text::trusted("I am watching:")].into_iter().chain(lines), "\n")
}

#[derive(Serialize, Deserialize)]
pub struct WatchBefore {
    id: WatchId,
    stopped: bool,
}

#[async_trait]
impl Reversal for WatchBefore {
    fn tag() -> &'static str {
        "watch"
    }

    async fn reverse(self: Box<Self>, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        store::set_stopped(scope.conn, self.id, self.stopped, scope.now).await?;
        Ok(Undone::AsBefore)
    }
}
