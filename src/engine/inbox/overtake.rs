//! Lets a shortcut pass a slow run. Its job keeps its place in the thread's line, and a second job
//! claims it from there after a short wait. So a text that needs a model after all loses nothing.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use tokio::{
    sync::oneshot,
    time::{Instant, sleep},
};

use super::attend;
use crate::{
    base::{Person, Run, RunId, RunKind},
    db::queue::{Claim, Lease, NewJob},
    engine::{
        command::Meaning,
        conversation::threads,
        jobs::{self, Job},
        people,
        run::{self, Subject, Work, runs},
        services::Services,
    },
};

/// With the queue's poll, this keeps a shortcut's wait under 5 seconds.
const PATIENCE: Duration = Duration::from_secs(3);
/// A shortcut that takes longer than this has gone to the model.
const BY_CODE_WITHIN: Duration = Duration::from_secs(1);
const LOOK_EVERY: Duration = Duration::from_millis(100);

/// The job that lets `run` overtake, if it is a shortcut. The rate limit holds it back for `delay`.
pub fn job_for(services: &Services, run: &Run, person: &Person, delay: Duration) -> Option<NewJob> {
    // A shortcut that refers back may overtake only right after the previous answer.
    let patience =
        if shortcut_in(services, run, person)?.refers_back() { Duration::ZERO } else { PATIENCE };
    let job = Job::Overtake { person: run.person, run: run.id };
    let job = job.behind(format!("overtake:{}", run.thread));
    Some(NewJob { delay: delay + patience, ..job })
}

fn shortcut_in(services: &Services, run: &Run, person: &Person) -> Option<Meaning> {
    let shortcut = services.abilities().shortcut_from(person, &run.request, run.said_at)?;
    (run.kind == RunKind::Text).then(|| shortcut.meaning())
}

pub async fn overtake(services: Arc<Services>, id: RunId, lease: Lease) -> Result<()> {
    if let Some((claim, subject)) = claim_when_due(&services, id).await? {
        let (ended, end) = oneshot::channel();
        services.queue.work_on(claim, |lease| {
            let services = services.clone();
            Box::pin(async move {
                answer_or_hand_back(services, subject, lease).await?;
                ended.send(()).ok();
                Ok(())
            })
        });
        // The thread's next shortcut waits for this job, and so for this answer.
        end.await.context("the shortcut was not answered")?;
    }
    Ok(services.discard(&lease).await?)
}

/// `None` if the run has ended, is first in line by now, or has to keep its place.
async fn claim_when_due(services: &Services, id: RunId) -> Result<Option<(Claim, Subject)>> {
    let mut first_seen = None;
    loop {
        let mut conn = services.conn().await?;
        let Some(run) = runs::find_open(&mut conn, id).await? else { return Ok(None) };
        let person = people::get(&mut conn, run.person).await?;
        let mut ahead = runs::in_line(&mut conn, run.thread).await?;
        ahead.truncate(ahead.iter().position(|it| it.id == id).unwrap_or_default());
        ahead.retain(|it| it.kind != RunKind::Approval);
        let read = |run: &Run| shortcut_in(services, run, &person);
        let (Some(first), Some(shortcut)) = (ahead.first(), read(&run)) else { return Ok(None) };

        let may_pass = match shortcut {
            // A new list would change what a waiting "delete 2" means.
            Meaning::NumberedList => !ahead.iter().filter_map(read).any(|it| it.refers_back()),
            _ if shortcut.refers_back() => runs::follows_an_answer(&mut conn, &run).await?,
            _ => true,
        };
        if !may_pass {
            return Ok(None);
        }
        first_seen.take_if(|(seen, _)| *seen != first.id);
        let (_, since) = *first_seen.get_or_insert((first.id, Instant::now()));
        // Shortcuts stay in order among themselves, even if an earlier one's overtaking was given up.
        let is_moving =
            read(first).is_some_and(|it| it.needs_no_model() || since.elapsed() < BY_CODE_WITHIN);
        let must_wait = is_moving || ahead.iter().filter_map(read).any(|it| it == Meaning::Certain);
        if !must_wait && let Some(claim) = jobs::claim_out_of_turn(&mut conn, &run).await? {
            let thread = threads::get(&mut conn, run.thread).await?;
            return Ok(Some((claim, Subject { run, person, thread })));
        }
        drop(conn);
        sleep(LOOK_EVERY).await;
    }
}

async fn answer_or_hand_back(
    services: Arc<Services>,
    subject: Subject,
    lease: Lease,
) -> Result<()> {
    let journal = run::of_run(&mut *services.conn().await?, subject.run.id).await?;
    attend::by_shortcut(Work::new(services, subject, lease, journal)?).await
}
