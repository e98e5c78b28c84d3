//! Forgets in two stages. A fact is hidden from every prompt at once, which can be undone. A day
//! later it is erased from the database.

use chrono::TimeDelta;
use serde_json::json;
use sqlx::Connection;

use super::exposure::Exposure;
use crate::{
    actions::{Scope, undo::Reversal},
    domain::FactId,
    store::{
        Conn,
        forgetting::{self, Forgotten},
        people, threads,
    },
};

pub const UNDO_WINDOW: TimeDelta = TimeDelta::days(1);
const ERASED_RECEIPT: &str = "A change that mentioned something since forgotten.";

/// Removes a fact from every place that a model could learn it from.
pub(super) async fn hide(scope: &mut Scope<'_>, id: FactId) -> sqlx::Result<()> {
    forgetting::mark(scope.conn, id, scope.now).await?;
    let Some(fact) = forgetting::find(scope.conn, id).await? else { return Ok(()) };
    let exposure = Exposure::of(scope.conn, &fact).await?;
    let summaries = exposure.summaries(scope.conn, &fact).await?;
    // The answers of runs under way are still to come, and may repeat it.
    let under_way = forgetting::runs_under_way(scope.conn, &fact).await?;
    let runs: Vec<_> = exposure.runs.into_iter().chain(scope.run).chain(under_way).collect();
    let hidden = forgetting::hide(scope.conn, id, &runs).await?;
    threads::restart_summaries(scope.conn, &hidden, &summaries).await
}

/// Deletes a forgotten fact and all that quotes it. False if it has been brought back, or if a run
/// that quotes it is still open. A run that was hidden only as a precaution is shown again.
pub async fn erase(conn: &mut Conn, fact: &Forgotten) -> sqlx::Result<bool> {
    // The search may be long, and reads only the past, so the person is not locked for it.
    let exposure = Exposure::of(conn, fact).await?;
    let records = exposure.records(conn, fact).await?;

    let mut tx = conn.begin().await?;
    people::lock(&mut tx, fact.person).await?;
    let current = forgetting::find(&mut tx, fact.id).await?;
    if current.is_none_or(|current| current.forgotten_at != fact.forgotten_at) {
        return Ok(false);
    }
    let missed = forgetting::hide(&mut tx, fact.id, &exposure.runs).await?;
    if forgetting::hides_open_run(&mut tx, fact.id).await? {
        return Ok(false);
    }
    threads::restart_summaries(&mut tx, &missed, &[]).await?;
    // The rows of changes stay, or "undo" would reach past them to an earlier one.
    let no_way_back = json!(Reversal::Impossible);
    forgetting::blank_changes(&mut tx, fact, &records, ERASED_RECEIPT, &no_way_back).await?;
    forgetting::erase(&mut tx, fact.id, &exposure.runs, &records).await?;
    tx.commit().await?;
    Ok(true)
}
