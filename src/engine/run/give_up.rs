//! Ends a job that has failed too often, so that it stops blocking its group, and tells whoever was
//! waiting for it. This reads nothing of the job's own work, which may be what is broken.

use super::{
    runs::{self, Ending},
    steps,
};
use crate::{
    base::{MessageKind, Run, RunId, RunState, Text, Words, telemetry},
    channels::{Failure, SendError},
    db::queue::Lease,
    engine::{
        conversation::NewMessage,
        jobs::Job,
        outbox::{self, PartState, delivery},
        people::Locked,
        services::Services,
    },
};

const NOT_SENT: &str = "Textaide kept failing while sending it. The service's log has the error.";

pub async fn give_up(services: &Services, job: Job, lease: Lease) -> anyhow::Result<()> {
    tracing::error!(?job, "gave up a job after {} attempts", job.most_attempts());
    // Nobody needs telling: the next text retries a summary or upkeep, and a shortcut is still queued.
    // Retention deletes requests in the end.
    if matches!(
        job,
        Job::Summarise { .. }
            | Job::Upkeep { .. }
            | Job::Overtake { .. }
            | Job::DropRequests { .. }
    ) {
        return Ok(services.discard(&lease).await?);
    }
    let (mut tx, _) = services.lock_for(&lease, job.person()).await?;
    match job {
        Job::Run { run, .. } => fail_run(&mut tx, services, run).await?,
        Job::Erase { run, .. } => {
            if let Some(run) = runs::find(&mut tx, run).await? {
                tell(&mut tx, services, &run, MessageKind::Notice, phrase!(gave_up_erasing))
                    .await?;
            }
        }
        Job::Deliver { part, .. } => {
            let error = SendError::new(Failure::GiveUp, NOT_SENT);
            delivery::mark_error(&mut tx, part, PartState::Failed, &error).await?;
        }
        Job::Relay { relay, .. } => {
            sqlx::query!("delete from relays where id = $1", relay).execute(&mut *tx).await?;
        }
        Job::Summarise { .. }
        | Job::Upkeep { .. }
        | Job::Overtake { .. }
        | Job::DropRequests { .. } => {}
    }
    lease.finish(&mut tx).await?;
    Ok(tx.commit().await?)
}

async fn fail_run(conn: &mut Locked, services: &Services, id: RunId) -> sqlx::Result<()> {
    let Some(run) = runs::find_open(conn, id).await? else { return Ok(()) };
    tell(conn, services, &run, MessageKind::Answer, phrase!(gave_up_midway)).await?;
    steps::abandon(conn, id).await?;
    runs::end(conn, &[Ending { run: id, state: RunState::Failed }]).await?;
    telemetry::run_ended(&run, RunState::Failed);
    Ok(())
}

async fn tell(
    conn: &mut Locked,
    services: &Services,
    run: &Run,
    kind: MessageKind,
    words: Words,
) -> sqlx::Result<()> {
    let text = Text::trusted(words);
    outbox::post(conn, &NewMessage::of_run(run, kind, &text, services.clock.now())).await
}
