//! An erasure that was asked for by text. The last answer lives among the data that is to go, so
//! it gets a short while to leave first.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::{
    erasure_store,
    export::{self, export},
};
use crate::{
    base::{PersonId, RunId},
    connectors::accounts,
    db::queue::Lease,
    engine::services::Services,
};

const LONGEST_FAREWELL: Duration = Duration::from_secs(20);
const LOOK_EVERY: Duration = Duration::from_millis(200);

/// `run` is the one that says farewell. The job goes with the rest of the person's.
pub async fn erase_after_farewell(
    services: &Services,
    person: PersonId,
    run: RunId,
    lease: Lease,
) -> anyhow::Result<()> {
    let until = Instant::now() + LONGEST_FAREWELL;
    while Instant::now() < until
        && erasure_store::is_still_answering(&mut *services.conn().await?, run).await?
    {
        sleep(LOOK_EVERY).await;
    }
    hand_back_grants(services, person).await?;
    let (mut tx, _) = lease.begin(person).await?;
    export::erase(&mut tx, &services.config, person, services.clock.now()).await?;
    Ok(tx.commit().await?)
}

/// Tells Google that the person's grants are no longer wanted. A refusal stops no erasure.
pub async fn hand_back_grants(services: &Services, person: PersonId) -> sqlx::Result<()> {
    let connected = accounts::of_person(&mut *services.conn().await?, person).await?;
    for account in connected {
        // Google would end the other person's grant too.
        let is_shared = accounts::is_shared(&mut *services.conn().await?, &account).await?;
        if !is_shared && let Err(error) = services.keyring.revoke(&account).await {
            tracing::warn!(%person, "cannot hand back a grant: {error}");
        }
    }
    Ok(())
}
