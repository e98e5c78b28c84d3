//! Sets a reminder, whether a model or a shortcut asks.

use chrono::TimeDelta;
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    from_mail::{self, Novelty},
    outcome::{self, already_scheduled},
    reach,
};
use crate::{
    base::{Effect, RunKind, Text, Words},
    engine::{
        people,
        reply::PartKind,
        tool::{ActionError, ActionResult, Call, Fate, Outcome, Proposal, Tool, given, quote},
    },
    features::{
        mail,
        reminders::{
            actions::{self, NewReminder},
            followed_up_mails,
            store::ReminderKind,
        },
    },
    when::{self, Schedule},
};

pub struct Create;

#[derive(Deserialize, JsonSchema)]
pub struct CreateArgs {
    /// When, in the person's own words, in English: "tomorrow at 4", "every weekday 7am".
    schedule: String,
    /// The text to send them then.
    text: Option<String>,
    /// Instead of text: a task for the assistant to carry out then.
    prompt: Option<String>,
    /// Only if they ask to be nagged until it is done.
    nag: Option<bool>,
    /// If the schedule is in a mail's words: that mail, from whose date it then counts.
    email_id: Option<String>,
}

impl CreateArgs {
    fn action(&self) -> ActionResult<(ReminderKind, &str)> {
        match (given(&self.text), given(&self.prompt)) {
            (Some(text), None) => Ok((ReminderKind::Say, text)),
            (None, Some(prompt)) => Ok((ReminderKind::Prompt, prompt)),
            _ => Err(ActionError::refused("Give either text or prompt, not both.")),
        }
    }

    fn nags(&self) -> bool {
        self.nag.unwrap_or(false)
    }

    async fn schedule(&self, call: &Call<'_>, zone: Tz) -> ActionResult<Schedule> {
        let said_at = mail::counting_from(call, given(&self.email_id), &self.schedule).await?;
        Ok(when::parse(&self.schedule, said_at, zone)?)
    }

    /// Worked out once, so that the call does what the policy judged.
    async fn novelty(&self, call: &Call<'_>) -> ActionResult<Novelty> {
        call.plan(async {
            let sources = from_mail::sources(call, given(&self.email_id)).await?;
            if sources.is_empty() {
                return Ok(Novelty::New);
            }
            let schedule = self.schedule(call, call.person().await?.zone).await?;
            from_mail::novelty(call, &sources, self.action()?.1, &schedule).await
        })
        .await
    }
}

impl Tool for Create {
    const NAME: &str = "create_scheduled_job";
    const DESCRIPTION: &str = "Set a one-off or repeating reminder.";
    type Args = CreateArgs;

    async fn propose(&self, call: &Call<'_>, args: &CreateArgs) -> ActionResult<Proposal> {
        let (kind, text) = args.action()?;
        let run = &call.work.run;
        let workflow =
            call.work.services.abilities().workflow_asked_for(&run.request).map(Result::ok);
        let may_add =
            kind == ReminderKind::Say && workflow.flatten().is_some_and(|it| it.may_schedule);
        if run.kind == RunKind::Scheduled && !may_add {
            return Err(already_scheduled());
        }
        let zone = call.person().await?.zone;
        let schedule = args.schedule(call, zone).await?;
        let novelty = args.novelty(call).await?;
        let is_modest = !args.nags()
            && schedule.shortest_gap().is_none_or(|gap| gap >= TimeDelta::days(1))
            && matches!(novelty, Novelty::New);
        let (effect, lead) = match (kind, novelty) {
            (_, Novelty::Duplicate(_)) if call.mode.safe => return Ok(Proposal::read()),
            // What was asked for holds, so the step has done its work though it adds nothing.
            (_, Novelty::Duplicate(_)) => (Effect::Add(0), phrase!(reminder_propose_keep)),
            (ReminderKind::Prompt, _) => (Effect::Steer, phrase!(reminder_propose_task)),
            // Only a mail that the arguments name is known again when the approval comes.
            (_, Novelty::Doubtful) if given(&args.email_id).is_some() => {
                (Effect::Steer, phrase!(reminder_propose_another))
            }
            _ if is_modest || !call.trust.is_untrusted() => {
                (Effect::Add(1), phrase!(reminder_propose_set))
            }
            _ => (Effect::Steer, phrase!(reminder_propose_set)),
        };
        let nags = if args.nags() { phrase!(reminder_propose_nags) } else { Default::default() };
        let summary = Words::join([lead, schedule.in_words(zone), nags], ", ") + ": " + quote(text);
        Ok(Proposal::new(effect, Text::trusted(summary)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: CreateArgs) -> ActionResult<Outcome> {
        if let Novelty::Duplicate(receipt) = args.novelty(call).await? {
            return Ok(Outcome::receipt(receipt));
        }
        let (kind, text) = args.action()?;
        let (work, is_timed_by_text) = (call.work, call.is_shortcut);
        let new = NewReminder::new(kind, text, &args.schedule, work.run.address.clone());
        let email_id = given(&args.email_id);
        let mails = from_mail::sources(call, email_id).await?;
        call.said_at = mail::counting_from(call, email_id, &args.schedule).await?;
        let mut scope = call.scope().await?;
        let (id, receipt) =
            actions::create(&mut scope, NewReminder { nag: args.nags(), is_timed_by_text, ..new })
                .await?;
        if !mails.is_empty() {
            followed_up_mails::mark_reminded(scope.conn, &work.run, id, &mails, scope.now).await?;
        }

        let outcome = outcome::outcome(&mut scope, id, receipt, Fate::Made).await?;
        let mut outcome = reach::warned(work, &mut scope, id, outcome).await?;
        outcome.content += &format!(" (id {id})");
        // The operator's zone is stated once, in the welcome. One from a phone number is shakier.
        if work.services.config.default_timezone.is_none()
            && when::depends_on_zone(&args.schedule, scope.said_at, scope.person.zone)
        {
            outcome.shown.push(PartKind::ZoneGuess, people::guess_again(&mut scope).await?);
        }
        Ok(outcome)
    }
}
