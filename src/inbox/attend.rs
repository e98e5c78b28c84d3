//! Takes a run to its answer. The webhook and the workers share this one path, and the answer is
//! stored in the transaction that ends the run.

use std::sync::Arc;

use tracing::{Instrument, info_span};

use super::{attachments, burst, line::Line, long_answer};
use crate::{
    commands::{self, shortcuts, welcome},
    domain::{MessageKind, Run, RunId, RunKind, Text, Workflow},
    orchestrator::{self, Answer, Assignment, Briefing, Classified},
    queue::{self, Job, Lease},
    reminders::Lateness,
    services::Services,
    store::{Transaction, journal, messages, runs},
    telemetry,
    tools::{Work, accounts, approvals},
};

/// A run that breaks down this often is given up, so that it cannot block its thread.
const MOST_ATTEMPTS: i32 = 5;

const EMPTY: &str = "What would you like me to do? That request was empty. /help has ideas.";
const NO_MODEL: &str = "I need a model for that, and none is set up. The operator can add one by \
                        setting ANTHROPIC_API_KEY or OPENAI_API_KEY, or MODEL and OPENAI_BASE_URL \
                        for a local one. Reminders work without: try \"remind me in 10 minutes to \
                        stretch\", or /help.";

/// Attends to a run that was just accepted.
pub async fn first(
    services: Arc<Services>,
    run: Run,
    lease: Lease,
    line: Line,
) -> anyhow::Result<()> {
    let span = info_span!("run", run = %run.id);
    let work = Work::open(services, run, lease, Vec::new()).await?;
    Attendant { work, line, waited: false }.attend().instrument(span).await
}

/// Attends to a run from the queue: one that waited its turn, or whose holder died.
pub async fn resume(services: Arc<Services>, id: RunId, lease: Lease) -> anyhow::Result<()> {
    let mut conn = services.conn().await?;
    let Some(run) = runs::find_open(&mut conn, id).await? else {
        return Ok(lease.finish(&mut conn).await?);
    };
    let attempts = runs::count_attempt(&mut conn, id).await?;
    let journal = journal::of_run(&mut conn, id).await?;
    drop(conn);

    let work = Work::open(services, run, lease, journal).await?;
    let attendant = Attendant { work, line: Line::default(), waited: true };
    if attempts > MOST_ATTEMPTS {
        tracing::error!(run = %id, "gave up after {MOST_ATTEMPTS} attempts");
        let answer = orchestrator::gave_up(&attendant.work);
        let (tx, _) = attendant.work.begin().await?;
        return attendant.finish(tx, answer).await;
    }
    attendant.attend().instrument(info_span!("run", run = %id)).await
}

struct Attendant {
    work: Work,
    line: Line,
    /// Whether other texts may have piled up behind this one.
    waited: bool,
}

impl Attendant {
    async fn attend(mut self) -> anyhow::Result<()> {
        let answer = match self.work.run.kind {
            RunKind::Command => {
                let (mut tx, mut person) = self.work.begin().await?;
                let mut scope = self.work.scope(&mut tx, &mut person);
                let answer = commands::run(&self.work, &mut scope).await?;
                return self.finish(tx, answer.into()).await;
            }
            RunKind::Approval => approvals::settle(&self.work).await?.into(),
            RunKind::Text | RunKind::Scheduled => {
                let lateness = Lateness::of(&self.work)?;
                lateness.mark(Box::pin(self.read_and_answer()).await?)
            }
        };
        let text = accounts::with_invitation(&self.work, answer.text)?;
        let (tx, _) = self.work.begin().await?;
        self.finish(tx, Answer { text, ..answer }).await
    }

    /// The answer, after whatever there is to say about the text's attachments.
    async fn read_and_answer(&mut self) -> anyhow::Result<Answer> {
        let opening = attachments::take_in(&mut self.work).await?;
        if self.work.run.request.is_empty() && !opening.body.is_empty() {
            return Ok(opening.into());
        }
        let answer = self.answer().await?;
        Ok(Answer { text: Text::join([opening, answer.text], "\n"), ..answer })
    }

    async fn answer(&mut self) -> anyhow::Result<Answer> {
        let work = &self.work;
        if let Some(assignment) = work.journal.get(Assignment::PATH)? {
            return orchestrator::carry_out(work, &assignment).await;
        }
        if let Some(text) = self.answer_by_code().await? {
            return Ok(text.into());
        }

        let is_text = work.run.kind == RunKind::Text;
        let request = match is_text && self.waited {
            true => burst::gather(work).await?,
            false => work.run.request.clone(),
        };
        let mut briefing = Briefing::gather(work, request).await?;
        if briefing.summary_due {
            self.queue_summary().await?;
        }
        let (acknowledgement, specialist) = match is_text {
            true => match orchestrator::classify(work, &mut briefing).await? {
                Classified::Talk(text) => return Ok(text.into()),
                Classified::Capped(answer) => return Ok(answer),
                Classified::Work { acknowledgement, specialist } => {
                    (Some(acknowledgement), specialist)
                }
            },
            false => (None, None),
        };
        let assignment = Assignment { briefing, specialist };
        self.set_out(&assignment, acknowledgement).await?;
        orchestrator::carry_out(&self.work, &assignment).await
    }

    async fn answer_by_code(&self) -> anyhow::Result<Option<Text>> {
        let work = &self.work;
        if work.run.request.is_empty() {
            return Ok(Some(Text::trusted(EMPTY)));
        }
        if work.run.kind == RunKind::Text
            && let Some(text) = shortcuts::answer(work).await?
        {
            return Ok(Some(text));
        }
        let is_stuck =
            work.services.models.is_none() && Workflow::asked_for(&work.run.request).is_none();
        Ok(is_stuck.then(|| Text::trusted(NO_MODEL)))
    }

    /// Journals the assignment. Only a waiting webhook gets the acknowledgement: sent any later,
    /// it would be one more text that says nothing.
    async fn set_out(
        &mut self,
        assignment: &Assignment,
        acknowledgement: Option<Text>,
    ) -> anyhow::Result<()> {
        let work = &self.work;
        let (mut tx, _) = work.begin().await?;
        let Some(text) = acknowledgement.filter(|_| self.line.is_open()) else {
            return work.journal.commit(tx, Assignment::PATH, assignment).await;
        };
        let said = self.line.say(&mut tx, work, MessageKind::Acknowledgement, text).await?;
        work.journal.commit(tx, Assignment::PATH, assignment).await?;
        said.hand_over(work).await
    }

    async fn queue_summary(&self) -> anyhow::Result<()> {
        let (person, thread) = (self.work.run.person, self.work.run.thread);
        let (mut tx, _) = self.work.begin().await?;
        queue::enqueue(&mut tx, Job::Summarise { person, thread }, &format!("summary:{thread}"))
            .await?;
        Ok(tx.commit().await?)
    }

    async fn finish(mut self, mut tx: Transaction, answer: Answer) -> anyhow::Result<()> {
        let work = &self.work;
        let (text, whole) = match long_answer::shorten(&mut tx, work, &answer).await? {
            Some(short) => (short, Some(work.services.harmless(answer.text))),
            None => (answer.text, None),
        };
        let text = welcome::attach(&mut tx, &work.person, text).await?;
        // Someone who has been told of a cap gets no further texts about it.
        let said = match text.body.is_empty() {
            true => None,
            false => Some(self.line.say(&mut tx, work, MessageKind::Answer, text).await?),
        };
        if let Some(whole) = whole {
            messages::set_answer(&mut tx, work.run.id, &whole.body).await?;
        }
        runs::end(&mut tx, work.run.id, answer.state).await?;
        tx.commit().await?;
        tracing::info!(state = ?answer.state, "run ended");
        telemetry::run_ended(&work.run, answer.state);
        let Some(said) = said else { return Ok(()) };
        said.hand_over(work).await
    }
}
