//! Takes a run to its answer. The webhook and the workers share this one path, and the answer is
//! stored in the transaction that ends the run.

use std::{sync::Arc, time::Duration};

use tokio::time::Instant;
use tracing::{Instrument, info_span};

use super::{
    attachments, burst, waiting,
    webhook_reply::{self, Promise, WebhookReply},
};
use crate::{
    base::{MessageKind, RunId, RunKind, RunState, Text, telemetry},
    db::queue::Lease,
    engine::{
        command::{self, shortcuts},
        conversation::{Notes, threads},
        jobs::Job,
        outbox::InlinePart,
        people::{self, Locked},
        plan::{self, Answer, Assignment, Classified, gather, learning},
        reply::{LongAnswer, PartKind, Reply, notes, welcome},
        run::{self, Lateness, Progress, Subject, Work, runs},
        services::Services,
        tool,
    },
};

/// A run that breaks down this often is given up, so that it cannot block its thread.
const MOST_ATTEMPTS: i32 = 5;

/// Attends to a run that was just accepted.
pub async fn first(
    services: Arc<Services>,
    subject: Subject,
    lease: Lease,
    webhook: WebhookReply,
) -> anyhow::Result<()> {
    let span = info_span!("run", run = %subject.run.id);
    let work = Work::new(services, subject, lease, Vec::new())?;
    let mut runner = Runner { work, webhook, waited: false };
    runner.attend().instrument(span).await
}

/// Attends to a run from the queue: one that waited its turn, or whose holder died.
pub async fn resume(services: Arc<Services>, id: RunId, lease: Lease) -> anyhow::Result<()> {
    let mut conn = services.conn().await?;
    let Some(run) = runs::find_open(&mut conn, id).await? else {
        return Ok(lease.finish(&mut conn).await?);
    };
    let attempts = runs::count_attempt(&mut conn, id).await?;
    let journal = run::of_run(&mut conn, id).await?;
    let person = people::get(&mut conn, run.person).await?;
    let thread = threads::get(&mut conn, run.thread).await?;
    drop(conn);

    let work = Work::new(services, Subject { run, person, thread }, lease, journal)?;
    let mut runner = Runner { work, webhook: WebhookReply::default(), waited: true };
    if attempts > MOST_ATTEMPTS {
        tracing::error!(run = %id, "gave up after {MOST_ATTEMPTS} attempts");
        let answer = Answer::gave_up(&runner.work);
        return runner.finish(answer).await;
    }
    runner.attend().instrument(info_span!("run", run = %id)).await
}

/// Ends the run if a shortcut answers it. Otherwise its job goes back to its place in line.
pub async fn by_shortcut(work: Work) -> anyhow::Result<()> {
    let Some(reply) = shortcuts::answer(&work).await? else {
        return Ok(work.lease.postpone(&mut *work.services.conn().await?, Duration::ZERO).await?);
    };
    Runner { work, webhook: WebhookReply::default(), waited: true }.finish(reply.into()).await
}

/// Futures that only some runs need are boxed, to keep every waiting run small.
struct Runner {
    work: Work,
    webhook: WebhookReply,
    /// Whether other texts may have piled up behind this one.
    waited: bool,
}

impl Runner {
    async fn attend(&mut self) -> anyhow::Result<()> {
        let answer = match self.work.run.kind {
            RunKind::Command => return Box::pin(self.obey()).await,
            RunKind::Approval => {
                let reply = Box::pin(tool::settle(&self.work)).await?;
                Answer { mentions: tool::mentions(&self.work.calls()?), ..reply.into() }
            }
            RunKind::Text | RunKind::Scheduled => {
                let lateness = Lateness::of(&self.work)?;
                lateness.mark(self.read_and_answer().await?)
            }
        };
        let reply = run::with_invitation(&self.work, answer.reply)?;
        self.finish(Answer { reply, ..answer }).await
    }

    /// A command commits together with its answer.
    async fn obey(&mut self) -> anyhow::Result<()> {
        let read = command::read(&self.work).await?;
        let (mut tx, mut person) = self.work.begin().await?;
        let mut scope = self.work.scope(&mut tx, &mut person);
        let answer = command::run(&self.work, &mut scope, read).await?;
        self.finish_in(tx, answer.into(), None).await
    }

    /// The answer, after whatever there is to say about the text's attachments.
    async fn read_and_answer(&mut self) -> anyhow::Result<Answer> {
        // Time spent fetching attachments does not count against the classifier's deadline.
        let since =
            self.webhook.opened_at.filter(|_| !attachments::is_pending(&self.work.run.request));
        let opening = Box::pin(attachments::take_in(&mut self.work)).await?;
        if self.work.run.request.is_empty() && !opening.body.is_empty() {
            return Ok(PartKind::Notice.of(opening).into());
        }
        let mut answer = self.answer(since.unwrap_or_else(Instant::now)).await?;
        if answer.state == RunState::Done {
            Box::pin(learning::learn(&self.work)).await?;
        }
        if answer.state == RunState::Failed
            && let Some(reply) = Box::pin(shortcuts::after_failure(&self.work)).await?
        {
            answer = reply.into();
        }
        answer.reply = answer.reply.and(learning::shown(&self.work)?);
        Ok(answer.with(PartKind::Opening, opening))
    }

    /// The classifier's deadline counts from `since`.
    async fn answer(&mut self, since: Instant) -> anyhow::Result<Answer> {
        let work = &self.work;
        if let Some(reply) = shortcuts::earlier_reply(work)? {
            return Ok(reply.into());
        }
        if let Some(assignment) = work.journal.get(&Assignment::PATH)? {
            return self.carry_out(&assignment, None, since).await;
        }
        if let Some(reply) = self.answer_by_code().await? {
            return Ok(reply.into());
        }

        let is_text = work.run.kind == RunKind::Text;
        let request = match is_text && self.waited {
            true => Box::pin(burst::gather(work)).await?,
            false => work.run.request.clone(),
        };
        let briefing = Box::pin(gather::briefing(work, request)).await?;
        if briefing.summary_due {
            let (person, thread) = (work.run.person, work.run.thread);
            let job = Job::Summarise { person, thread }.behind(format!("summary:{thread}"));
            work.note(Progress { jobs: vec![job], ..Progress::default() }).await;
        }
        let (assignment, acknowledgement) = match is_text {
            true => match plan::classify(work, briefing, since).await? {
                Classified::Answered(answer) => return Ok(answer),
                Classified::NeedsWork { assignment, acknowledgement } => {
                    (*assignment, Some(acknowledgement))
                }
            },
            false => (Assignment::new(briefing), None),
        };
        work.note(Progress::entry(&Assignment::PATH, &assignment)?).await;
        self.carry_out(&assignment, acknowledgement, since).await
    }

    async fn answer_by_code(&self) -> anyhow::Result<Option<Reply>> {
        let work = &self.work;
        if work.run.request.is_empty() {
            return Ok(Some(PartKind::Question.saying(phrase!(request_empty))));
        }
        if work.run.kind == RunKind::Text
            && let Some(reply) = Box::pin(shortcuts::answer(work)).await?
        {
            return Ok(Some(reply));
        }
        let is_stuck = work.services.models.is_none()
            && work.services.abilities().workflow_asked_for(&work.run.request).is_none();
        Ok(is_stuck.then(|| PartKind::Notice.saying(phrase!(no_model))))
    }

    async fn carry_out(
        &mut self,
        assignment: &Assignment,
        acknowledgement: Option<Text>,
        since: Instant,
    ) -> anyhow::Result<Answer> {
        let (work, webhook) = (&self.work, &mut self.webhook);
        let working = Box::pin(plan::carry_out(work, assignment));
        match work.run.kind {
            // Nobody is waiting, so send no progress notes.
            RunKind::Scheduled => working.await,
            _ => Box::pin(waiting::alongside(work, webhook, acknowledgement, since, working)).await,
        }
    }

    async fn finish(&mut self, answer: Answer) -> anyhow::Result<()> {
        let work = &self.work;
        Box::pin(work.note_known_addresses(&answer.reply)).await?;
        let shorten = work.services.abilities().long_answers.map(|it| it.shorten);
        let mut long = shorten.and_then(|it| it(work, &answer.reply, &work.person.locale()));
        if long.is_some() {
            // This very run may have changed their language.
            let mut conn = work.services.conn().await?;
            let locale = Box::pin(people::get(&mut conn, work.person.id)).await?.locale();
            drop(conn);
            if locale != work.person.locale() {
                long = shorten.and_then(|it| it(work, &answer.reply, &locale));
            }
        }
        if !work.person.welcomed || !work.thread.announced || long.is_some() {
            let (tx, _) = work.begin().await?;
            return Box::pin(self.finish_in(tx, answer, long)).await;
        }
        let promise = self.webhook.promise();
        work.note(self.ending(&answer.reply, notes::of(&answer), answer.state, promise.is_some()))
            .await;
        let part = work.save().await?;
        self.ended(answer.state, part, promise).await
    }

    /// For an answer that goes with other writes: a command's, a page or the welcome.
    async fn finish_in(
        &mut self,
        mut tx: Locked,
        mut answer: Answer,
        long: Option<Box<dyn LongAnswer>>,
    ) -> anyhow::Result<()> {
        let work = &self.work;
        let short = match long {
            Some(long) => Some(long.store(&mut tx, work).await?),
            None => None,
        };
        let introductions = welcome::introductions(&mut tx, work, &answer.reply).await?;
        answer.reply = answer.reply.and(introductions.clone());
        let mut notes = notes::of(&answer);
        let sent = match short {
            Some(short) => {
                let whole = work.harmless(answer.reply.render()).body;
                let local = whole.in_locale(&people::get(&mut tx, work.person.id).await?.locale());
                notes.redacted = notes.redacted.or((whole != local).then(|| whole.into()));
                notes.whole = Some(local);
                short.and(introductions)
            }
            None => answer.reply,
        };
        let promise = self.webhook.promise();
        let part =
            work.write(&mut tx, self.ending(&sent, notes, answer.state, promise.is_some())).await?;
        tx.commit().await?;
        self.ended(answer.state, part, promise).await
    }

    fn ending(&self, reply: &Reply, notes: Notes, state: RunState, inline: bool) -> Progress {
        let says = (!reply.is_empty())
            .then(|| self.work.statement(MessageKind::Answer, reply.render(), notes, inline));
        Progress { says, ends: Some(state), ..Progress::default() }
    }

    async fn ended(
        &self,
        state: RunState,
        part: Option<InlinePart>,
        promise: Option<Promise>,
    ) -> anyhow::Result<()> {
        tracing::info!(?state, "run ended");
        telemetry::run_ended(&self.work.run, state);
        match promise.and_then(|promise| promise.keep(part)) {
            Some(missed) => Ok(Box::pin(webhook_reply::send_late(&self.work, missed)).await?),
            None => Ok(()),
        }
    }
}
