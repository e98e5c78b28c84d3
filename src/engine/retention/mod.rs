//! Deletes what has outlived its retention setting, in batches too small to hold up a text.

mod store;

use std::time::Duration;

use tokio::time::sleep;

use self::store::Records;
use crate::{
    base::config::Retention, engine::services::Services, features::memory,
    http::admin::rows::idempotency,
};

const EVERY: Duration = Duration::from_secs(60 * 60);
const BATCH: i64 = 500;
const BETWEEN_BATCHES: Duration = Duration::from_millis(50);

/// Runs until the future is dropped.
pub async fn keep_pruning(services: &Services) {
    let Retention { messages, media, journals } = services.config.retention;
    let rules = [
        (Records::Media, media),
        (Records::Journals, journals),
        (Records::ProviderErrors, journals),
        // Messages first: what follows are the other places that quote them.
        (Records::Messages, messages),
        (Records::Runs, messages),
        (Records::ProviderErrors, messages),
        (Records::Receipts, messages),
        (Records::Approvals, messages),
        (Records::LongAnswers, messages),
        (Records::Summaries, messages),
        (Records::IdempotencyKeys, Some(idempotency::KEPT_FOR)),
    ];
    loop {
        if let Err(error) = erase_forgotten(services).await {
            tracing::warn!("cannot look for forgotten facts: {error}");
        }
        for (records, kept_for) in rules {
            let Some(kept_for) = kept_for else { continue };
            match prune(services, records, kept_for).await {
                Ok(0) => {}
                Ok(deleted) => tracing::info!(?records, deleted, "pruned"),
                Err(error) => tracing::warn!(?records, "cannot prune: {error}"),
            }
        }
        sleep(EVERY).await;
    }
}

/// Erases the facts whose forgetting can no longer be undone.
async fn erase_forgotten(services: &Services) -> sqlx::Result<()> {
    let lapsed = services.clock.now() - memory::UNDO_WINDOW;
    let due = memory::hidden_before(&mut *services.conn().await?, lapsed).await?;
    for fact in due {
        let erased = memory::erase(&mut *services.conn().await?, &fact).await;
        match erased {
            Ok(true) => tracing::info!(fact = %fact.id, "erased a forgotten fact"),
            Ok(false) => {}
            Err(error) => tracing::warn!(fact = %fact.id, "cannot erase a fact: {error}"),
        }
        sleep(BETWEEN_BATCHES).await;
    }
    Ok(())
}

async fn prune(services: &Services, records: Records, kept_for: Duration) -> sqlx::Result<u64> {
    let before = services.clock.now() - kept_for;
    let mut deleted = 0;
    loop {
        let batch = store::prune(&mut *services.conn().await?, records, before, BATCH).await?;
        if batch == 0 {
            return Ok(deleted);
        }
        deleted += batch;
        sleep(BETWEEN_BATCHES).await;
    }
}
