//! Forgets in two stages. A fact is hidden from every prompt at once, which can be undone. A day
//! later it is erased from the database.

mod exposure;
mod parts;
pub mod store;

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::json;
use sqlx::Connection;

use self::{exposure::Exposure, store::Forgotten};
use crate::{
    base::{FactId, RunId},
    db::Conn,
    engine::{
        conversation::threads,
        people,
        tool::{Change, Reversal, Scope},
    },
};

pub use store::bring_back;

pub const UNDO_WINDOW: TimeDelta = TimeDelta::days(1);
const ERASED_RECEIPT: &str = "A change that mentioned something since forgotten.";

/// Removes a fact from every place that a model could learn it from.
pub(super) async fn hide(scope: &mut Scope<'_>, id: FactId) -> sqlx::Result<()> {
    store::mark(scope.conn, id, scope.now).await?;
    let Some(fact) = store::find(scope.conn, id).await? else { return Ok(()) };
    // The answers of runs under way are still to come, and may repeat it.
    let mut under_way = store::runs_under_way(scope.conn, &fact).await?;
    under_way.extend(scope.run);
    hide_exposure(scope.conn, &fact, under_way).await
}

/// Hides what gives away the facts that were forgotten before an upgrade, and starts their last day.
pub async fn hide_after_upgrade(conn: &mut Conn, now: DateTime<Utc>) -> sqlx::Result<()> {
    for fact in store::not_yet_hidden(conn).await? {
        let mut tx = conn.begin().await?;
        people::lock(&mut tx, fact.person).await?;
        if store::mark_hidden(&mut tx, fact.id, now).await? {
            hide_exposure(&mut tx, &fact, Vec::new()).await?;
        }
        tx.commit().await?;
    }
    Ok(())
}

async fn hide_exposure(conn: &mut Conn, fact: &Forgotten, also: Vec<RunId>) -> sqlx::Result<()> {
    let exposure = Exposure::of(conn, fact).await?;
    let summaries = exposure.summaries(conn, fact).await?;
    let hidden = store::hide(conn, fact.id, &[exposure.runs, also].concat()).await?;
    threads::restart_summaries(conn, &hidden, &summaries).await
}

/// Keeps `run`, which is about to quote the receipt of `change`, out of prompts while a fact in
/// that receipt is forgotten.
pub async fn hide_quoting(conn: &mut Conn, run: RunId, change: &Change) -> sqlx::Result<()> {
    let Ok(Reversal::Facts { added, mut forgotten }) = Reversal::of(change) else { return Ok(()) };
    forgotten.extend(added);
    store::hide_with(conn, &forgotten, run).await
}

/// Deletes a forgotten fact and all that quotes it. False if it has been brought back, or if a run
/// that quotes it is still open. A run that was hidden only as a precaution is shown again.
pub async fn erase(conn: &mut Conn, fact: &Forgotten) -> sqlx::Result<bool> {
    // The search may be long, and reads only the past, so the person is not locked for it.
    let exposure = Exposure::of(conn, fact).await?;
    let records = exposure.records(conn, fact).await?;

    let mut tx = conn.begin().await?;
    people::lock(&mut tx, fact.person).await?;
    let current = store::find(&mut tx, fact.id).await?;
    if current.is_none_or(|current| current.forgotten_at != fact.forgotten_at) {
        return Ok(false);
    }
    let missed = store::hide(&mut tx, fact.id, &exposure.runs).await?;
    if store::hides_open_run(&mut tx, fact.id).await? {
        return Ok(false);
    }
    threads::restart_summaries(&mut tx, &missed, &[]).await?;
    // The rows of changes stay, or "undo" would reach past them to an earlier one.
    let no_way_back = json!(Reversal::Impossible);
    store::blank_changes(&mut tx, fact, &records, ERASED_RECEIPT, &no_way_back).await?;
    store::erase(&mut tx, fact.id, &exposure.runs, &records).await?;
    tx.commit().await?;
    Ok(true)
}
