//! Starts and stops alerts and watches. Both can be undone.

use chrono::DateTime;
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use sqlx::types::Json;

use super::{
    store,
    watch::{MAIL_EVERY, Rule, Watch, WatchId, next_turn},
    wording::{Stage, line},
};
use crate::{
    base::{Address, PersonId, Text, one_line, without_nul},
    connectors::mail::Query,
    db::Conn,
    engine::tool::{ActionError, ActionResult, Reversal, Scope, Undone},
};

const MOST_OF_A_KIND: usize = 10;

/// Reads a search that can be watched.
pub fn query(text: &str, now: DateTime<Tz>) -> ActionResult<Query> {
    let query = Query::parse(text, now).map_err(|bad| ActionError::refused(bad.to_string()))?;
    if query.has_dates() {
        return Err(ActionError::refused("A watch covers all mail from now on. Leave dates out."));
    }
    Ok(query)
}

pub async fn start(
    scope: &mut Scope<'_>,
    rule: Rule,
    query: &str,
    address: Address,
) -> ActionResult<Text> {
    let (person, zone, now) = (scope.person.id, scope.person.zone, scope.now);
    let mut watch = Watch {
        id: WatchId(0),
        number: 0,
        person,
        thread: scope.thread,
        address,
        query: one_line(&without_nul(query)),
        untrusted: scope.untrusted,
        since: now,
        rule: Json(rule),
    };
    let current = store::current(scope.conn, person).await?;
    if let Some(same) = current.iter().find(|it| watch.repeats(it)) {
        return Ok(line(Stage::Already, same, zone));
    }
    let kind = kind_of(&watch);
    if current.iter().filter(|it| kind_of(it) == kind).count() >= MOST_OF_A_KIND {
        return Err(ActionError::refused(phrase!(alerts_at_limit, kind, most = MOST_OF_A_KIND)));
    }
    let first_at = match &*watch.rule {
        Rule::Mail | Rule::Important => next_turn(person, MAIL_EVERY, now),
        Rule::Reply(_) | Rule::Event(_) => now,
    };
    watch.id = store::insert(scope.conn, &watch, first_at).await?;
    let reversal = WatchBefore { id: watch.id, stopped: true };
    Ok(scope.record(line(Stage::Running, &watch, zone), reversal).await?)
}

/// As the catalogue selects on it.
fn kind_of(watch: &Watch) -> &'static str {
    match *watch.rule {
        Rule::Mail | Rule::Important => "mail",
        Rule::Reply(_) => "reply",
        Rule::Event(_) => "event",
    }
}

pub async fn stop(scope: &mut Scope<'_>, id: WatchId) -> ActionResult<Text> {
    let watch = find(scope.conn, scope.person.id, id).await?;
    store::set_stopped(scope.conn, id, true, scope.now).await?;
    let (receipt, reversal) =
        (line(Stage::Stopped, &watch, scope.person.zone), WatchBefore { id, stopped: false });
    Ok(scope.record(receipt, reversal).await?)
}

/// A watch of this person's that has not been stopped.
pub async fn find(conn: &mut Conn, person: PersonId, id: WatchId) -> ActionResult<Watch> {
    let found = store::current(conn, person).await?.into_iter().find(|watch| watch.id == id);
    found.ok_or_else(|| ActionError::refused(phrase!(alert_or_watch_unknown)))
}

#[derive(Serialize, Deserialize)]
pub struct WatchBefore {
    id: WatchId,
    stopped: bool,
}

impl Reversal for WatchBefore {
    fn tag() -> &'static str {
        "watch"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        store::set_stopped(scope.conn, self.id, self.stopped, scope.now).await?;
        Ok(Undone::AsBefore)
    }
}
