//! Erases a person. If they asked by text, erasure waits briefly for our last answer to be sent,
//! since it deletes that answer too.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::locked::Locked;
use crate::{
    base::{PersonId, RunId},
    connectors::accounts,
    db::{Conn, queue::Lease},
    engine::{budget, jobs, run::attempts, services::Services},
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
    while Instant::now() < until && is_still_answering(&mut *services.conn().await?, run).await? {
        sleep(LOOK_EVERY).await;
    }
    hand_back_grants(services, person).await?;
    let (mut tx, _) = services.lock_for(&lease, person).await?;
    erase(&mut tx, services, person).await?;
    Ok(tx.commit().await?)
}

/// Revokes the person's grants at their providers. A failure does not stop the erasure.
pub async fn hand_back_grants(services: &Services, person: PersonId) -> sqlx::Result<()> {
    let connected = accounts::of_person(&mut *services.conn().await?, person).await?;
    for account in connected {
        // The provider would end the other person's grant too.
        let is_shared = services.keyring.may_revoke_others(&account)
            && accounts::is_shared(&mut *services.conn().await?, &account).await?;
        if !is_shared && let Err(error) = services.keyring.revoke(&account).await {
            tracing::warn!(%person, "cannot hand back a grant: {error}");
        }
    }
    Ok(())
}

/// Whether `run` has yet to get its answer out, or a local client to collect it.
pub async fn is_still_answering(conn: &mut Conn, run: RunId) -> sqlx::Result<bool> {
    sqlx::query_scalar!(
        r#"select exists(select from runs where id = $1 and state = 'open') or exists(
               select from messages join outbox part on message_id = messages.id
               where run_id = $1 and (part.state in ('waiting', 'sending')
                                      or (part.state = 'sent' and part.address like 'local:%'))
           ) as "answering!""#,
        run.0
    )
    .fetch_one(conn)
    .await
}

/// Erases the person, and with them any work in hand.
pub async fn erase(conn: &mut Locked, services: &Services, person: PersonId) -> sqlx::Result<()> {
    tracing::info!(%person, "erasing a person");
    let today = services.clock.now().date_naive();
    budget::close_account(conn, &services.config.budgets, person, today).await?;
    delete(conn, services, person).await
}

/// Deletes what others hold of them, their jobs, and their row, which cascades to their data.
pub(super) async fn delete(
    conn: &mut Locked,
    services: &Services,
    person: PersonId,
) -> sqlx::Result<()> {
    for hand_on in &services.abilities().before_erasure {
        hand_on(conn, person).await?;
    }
    let in_touch = sqlx::query_scalar!(
        r#"select other.id as "id!: PersonId" from people erased join people other
             on other.id = any(erased.relayed_to) or erased.id = any(other.relayed_to)
           where erased.id = $1"#,
        person.0
    )
    .fetch_all(&mut **conn)
    .await?;
    attempts::queue_drop(conn, &in_touch).await?;
    jobs::delete_all(conn, person).await?;
    sqlx::query!("delete from people where id = $1", person.0).execute(&mut **conn).await.map(drop)
}
