//! Does each job that the queue hands out.

use std::sync::Arc;

use futures::future::BoxFuture;
use serde::Deserialize;
use serde_json::Value;

use super::{
    inbox,
    jobs::Job,
    outbox::{self, delivery},
    people, plan, relay, run,
    services::Services,
};
use crate::db::queue::Lease;

/// Runs until the future is dropped.
pub async fn keep_working(services: Arc<Services>) {
    services.queue.dispatch(|job, lease| Box::pin(work_on(services.clone(), job, lease))).await;
}

/// Each kind is boxed apart, so that a delivery does not take up the room of a run.
async fn work_on(services: Arc<Services>, job: Value, lease: Lease) -> anyhow::Result<()> {
    let Ok(job) = Job::deserialize(&job) else {
        tracing::error!(job = %lease.claim.job, "dropped a job that cannot be read");
        return Ok(services.discard(&lease).await?);
    };
    let shared = services.clone();
    let work: BoxFuture<'_, _> = match job {
        _ if has_had_its_attempts(&services, job, &lease).await? => {
            Box::pin(run::give_up(&services, job, lease))
        }
        Job::Run { run, .. } => Box::pin(inbox::resume(shared, run, lease)),
        Job::Overtake { run, .. } => Box::pin(inbox::overtake(shared, run, lease)),
        Job::Deliver { part, .. } => Box::pin(outbox::deliver(&services, part, lease)),
        Job::Relay { person, relay } => Box::pin(relay::deliver(&services, person, relay, lease)),
        Job::Erase { person, run } => {
            Box::pin(people::erase_after_farewell(&services, person, run, lease))
        }
        Job::Summarise { person, thread } => {
            Box::pin(plan::summarise(&services, person, thread, lease))
        }
        Job::DropRequests { person } => {
            Box::pin(run::attempts::drop_queued(&services, person, lease))
        }
        Job::Upkeep { person } => match services.abilities().upkeep {
            Some(upkeep) => upkeep(&services, person, lease),
            None => return Ok(services.discard(&lease).await?),
        },
    };
    work.await
}

async fn has_had_its_attempts(services: &Services, job: Job, lease: &Lease) -> sqlx::Result<bool> {
    let beyond = lease.claim.token - job.most_attempts();
    match job {
        // A wait for the provider is no failed attempt.
        Job::Deliver { part, .. } if beyond > 0 => {
            Ok(beyond > delivery::postponements(&mut *services.conn().await?, part).await?)
        }
        _ => Ok(beyond > 0),
    }
}
