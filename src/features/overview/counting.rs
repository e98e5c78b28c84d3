//! Keeps the overview's hourly totals up to date, so that answering a text never has to.

use std::time::Duration;

use tokio::time::sleep;

use super::store;
use crate::engine::Services;

/// Ids can commit out of order, so one is counted only once every transaction that could hold a
/// lower one has had this long to end.
const SETTLE: Duration = Duration::from_secs(15);
const BATCH: i64 = 20_000;

/// Runs until the future is dropped.
pub async fn keep_counting(services: &Services) {
    loop {
        if let Err(error) = count_settled(services).await {
            tracing::warn!("cannot count activity: {error}");
            sleep(SETTLE).await;
        }
    }
}

async fn count_settled(services: &Services) -> sqlx::Result<()> {
    let newest = store::newest_uncounted(&mut *services.conn().await?).await?;
    sleep(SETTLE).await;
    if let Some(through) = newest {
        while store::count_more(&mut *services.conn().await?, through, BATCH).await? {}
    }
    Ok(())
}
