//! Forgets in two stages. A fact is hidden from every prompt at once, which can be undone. A day
//! later it is erased from the database.

mod exposure;
mod json_text;
pub(super) mod marks;
mod parts;
mod store;

use std::str::FromStr;

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use tokio::time::sleep;

use self::{
    exposure::Exposure,
    store::{Forgotten, Record, RecordKind},
};
use super::store::FactId;
use crate::{
    base::RunId,
    db::Conn,
    engine::{
        BETWEEN_BATCHES, Services,
        conversation::threads,
        run::{Work, attempts},
        tool::{ActionResult, Change, Reversal, Scope, Undone, changes},
    },
};

pub const UNDO_WINDOW: TimeDelta = TimeDelta::days(1);

/// Removes a fact from every place that a model could learn it from.
pub(super) async fn hide(scope: &mut Scope<'_>, id: FactId) -> sqlx::Result<()> {
    store::mark(scope.conn, id, scope.now).await?;
    let Some(fact) = store::find(scope.conn, id).await? else { return Ok(()) };
    // The answers of runs under way are still to come, and may repeat it.
    let mut under_way = store::runs_under_way(scope.conn, &fact).await?;
    under_way.extend(scope.run);
    hide_exposure(scope.conn, &fact, under_way).await
}

/// As [`hide`], for a fact that the person wants gone. It is then not learned from talk again.
pub(super) async fn banish(scope: &mut Scope<'_>, id: FactId) -> sqlx::Result<()> {
    hide(scope, id).await?;
    let Some(fact) = store::find(scope.conn, id).await? else { return Ok(()) };
    marks::add(scope.conn, scope.services, &fact).await
}

/// Hides what gives away the facts that were forgotten before an upgrade, and starts their last day.
pub async fn hide_after_upgrade(services: &Services) -> anyhow::Result<()> {
    let (facts, now) =
        (store::not_yet_hidden(&mut *services.conn().await?).await?, services.clock.now());
    for fact in facts {
        let (mut tx, _) = services.lock(fact.person).await?;
        if store::mark_hidden(&mut tx, fact.id, now).await? {
            hide_exposure(&mut tx, &fact, Vec::new()).await?;
            marks::add(&mut tx, services, &fact).await?;
        }
        tx.commit().await?;
    }
    Ok(())
}

async fn hide_exposure(conn: &mut Conn, fact: &Forgotten, also: Vec<RunId>) -> sqlx::Result<()> {
    let exposure = Exposure::of(conn, fact).await?;
    let summaries = exposure.summaries(conn, fact).await?;
    let hidden = store::hide(conn, fact.id, &[exposure.runs, also].concat()).await?;
    threads::restart_summaries(conn, &hidden, &summaries).await?;
    attempts::drop_all(conn, fact.person).await
}

/// Deletes a forgotten fact and all that quotes it. False if it has been brought back, or if a run
/// that quotes it is still open. A run that was hidden only as a precaution is shown again.
async fn erase(services: &Services, fact: &Forgotten) -> sqlx::Result<bool> {
    // The search may be long, and reads only the past, so the person is not locked for it.
    let mut conn = services.conn().await?;
    let exposure = Exposure::of(&mut conn, fact).await?;
    let mut records = exposure.records(&mut conn, fact).await?;
    let long_answers = services.abilities().long_answers;
    if let Some(kept) = long_answers {
        records.extend(exposure.long_answers(&mut conn, fact, kept).await?);
    }
    drop(conn);
    let (mut tx, _) = services.lock(fact.person).await?;
    let current = store::find(&mut tx, fact.id).await?;
    if current.is_none_or(|current| current.forgotten_at != fact.forgotten_at) {
        return Ok(false);
    }
    let missed = store::hide(&mut tx, fact.id, &exposure.runs).await?;
    if store::hides_open_run(&mut tx, fact.id).await? {
        return Ok(false);
    }
    threads::restart_summaries(&mut tx, &missed, &[]).await?;
    let is_about_it = |change: &Change| {
        let learned = change.reversal::<FactsLearned>().map(|it| it.0).unwrap_or_default();
        let mut all = learned.into_iter().chain(change.reversal::<FactsChanged>());
        all.any(|it| it.facts().contains(&fact.id))
    };
    let own = changes::private(&mut tx, fact.person).await?.into_iter().filter(is_about_it);
    let ids: Vec<_> = own.map(|it| it.id).chain(ids_of(&records, RecordKind::Change)).collect();
    changes::blank(&mut tx, &ids, phrase!(memory_erased_receipt)).await?;
    if let Some(kept) = long_answers {
        for id in ids_of(&records, RecordKind::LongAnswer) {
            (kept.delete)(&mut tx, id).await?;
        }
    }
    store::erase(&mut tx, fact.id, &exposure.runs, &records).await?;
    // A run since the forgetting may have quoted it, as a question about undoing does.
    attempts::drop_all(&mut tx, fact.person).await?;
    tx.commit().await?;
    Ok(true)
}

fn ids_of<Id: FromStr>(records: &[Record], kind: RecordKind) -> Vec<Id> {
    store::keys(records, kind).iter().filter_map(|key| key.parse().ok()).collect()
}

/// Erases the facts whose forgetting can no longer be undone.
pub async fn erase_forgotten(services: &Services) -> sqlx::Result<()> {
    let lapsed = services.clock.now() - UNDO_WINDOW;
    let due = store::hidden_before(&mut *services.conn().await?, lapsed).await?;
    for fact in due {
        let erased = erase(services, &fact).await;
        match erased {
            Ok(true) => tracing::info!(fact = %fact.id, "erased a forgotten fact"),
            Ok(false) => {}
            Err(error) => tracing::warn!(fact = %fact.id, "cannot erase a fact: {error}"),
        }
        sleep(BETWEEN_BATCHES).await;
    }
    Ok(())
}

#[derive(Serialize, Deserialize)]
pub struct FactsChanged {
    pub added: Option<FactId>,
    pub forgotten: Vec<FactId>,
}

impl Reversal for FactsChanged {
    fn tag() -> &'static str {
        "facts"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        for id in self.forgotten {
            store::bring_back(scope.conn, id).await?;
            marks::remove(scope.conn, id).await?;
        }
        if let Some(id) = self.added {
            banish(scope, id).await?;
        }
        Ok(Undone::AsBefore)
    }

    fn is_private(&self) -> bool {
        true
    }

    /// Keeps the run out of prompts while a fact in the receipt is forgotten.
    async fn before_quoting(&self, work: &Work) -> sqlx::Result<()> {
        store::hide_with(&mut *work.services.conn().await?, &self.facts(), work.run.id).await
    }
}

impl FactsChanged {
    fn facts(&self) -> Vec<FactId> {
        self.forgotten.iter().copied().chain(self.added).collect()
    }
}

/// All that was learned from one text.
#[derive(Serialize, Deserialize)]
pub struct FactsLearned(pub Vec<FactsChanged>);

impl Reversal for FactsLearned {
    fn tag() -> &'static str {
        "facts_learned"
    }

    async fn reverse(self, scope: &mut Scope<'_>) -> ActionResult<Undone> {
        let Self(changes) = self;
        for change in changes.into_iter().rev() {
            change.reverse(scope).await?;
        }
        Ok(Undone::AsBefore)
    }

    fn is_private(&self) -> bool {
        true
    }

    fn is_aside(&self) -> bool {
        true
    }

    async fn before_quoting(&self, work: &Work) -> sqlx::Result<()> {
        let facts: Vec<_> = self.0.iter().flat_map(FactsChanged::facts).collect();
        store::hide_with(&mut *work.services.conn().await?, &facts, work.run.id).await
    }
}
