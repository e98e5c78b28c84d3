//! The requests that runs have sent to models. They are stored as each call is settled.

use crate::{
    base::PersonId,
    db::{Conn, IfLocked, queue::Lease},
    engine::{
        jobs::{self, Job},
        people::Locked,
        services::Services,
    },
};

/// Has a job delete the requests of each of `others`, so that the caller need not lock them.
pub async fn queue_drop(conn: &mut Locked, others: &[PersonId]) -> sqlx::Result<()> {
    for &person in others {
        let job = Job::DropRequests { person }.behind(format!("requests:{person}"));
        jobs::enqueue(conn, &[job]).await?;
    }
    Ok(())
}

/// Needs no fence: it does no harm twice, or for someone who has been erased too.
pub async fn drop_queued(
    services: &Services,
    person: PersonId,
    lease: Lease,
) -> anyhow::Result<()> {
    let (mut tx, _) = Locked::people(&services.pool, &[person], IfLocked::Wait).await?;
    drop_all(&mut tx, person).await?;
    lease.finish(&mut tx).await?;
    Ok(tx.commit().await?)
}

/// Deletes all of the person's, and keeps their runs so far from storing more. Any prompt may hold
/// a fact, in any words, and a run under way goes on sending the context that it began with.
pub async fn drop_all(conn: &mut Conn, person: PersonId) -> sqlx::Result<()> {
    // Waits for calls that are being stored. The SQL function `keeps_attempts` turns later ones away.
    sqlx::query!(
        "select from pg_advisory_xact_lock(hashtextextended('model_attempts', $1))",
        person.0
    )
    .execute(&mut *conn)
    .await?;
    sqlx::query!(
        "with dropped as (
             delete from model_attempts
             where call_id = any(array(select id from model_calls where person_id = $1)))
         update people
         set attempts_dropped_through = (
             select id from runs where person_id = $1 order by id desc limit 1)
         where id = $1",
        person.0
    )
    .execute(conn)
    .await
    .map(drop)
}
