//! Sets a reminder, whether a model or a shortcut asks.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{already_scheduled, given, reach};
use crate::{
    accounts::mail::MailId,
    actions::{
        ActionError, ActionResult, quote,
        reminders::{self, NewReminder},
        zones,
    },
    domain::{Effect, PartKind, RunKind, Text, Workflow},
    store::{followed_up_mails, reminders::ReminderKind},
    tools::{Call, Fate, Outcome, Proposal, Tool, mail},
    when,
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
}

impl Tool for Create {
    const NAME: &str = "create_scheduled_job";
    const DESCRIPTION: &str = "Set a one-off or repeating reminder.";
    type Args = CreateArgs;

    async fn propose(&self, call: &Call<'_>, args: &CreateArgs) -> ActionResult<Proposal> {
        let (kind, text) = args.action()?;
        let run = &call.work.run;
        // That workflow's plan is fixed, and making plain reminders is its purpose.
        let may_add = kind == ReminderKind::Say
            && matches!(Workflow::asked_for(&run.request), Some(Ok(Workflow::EmailToReminders)));
        if run.kind == RunKind::Scheduled && !may_add {
            return Err(already_scheduled());
        }
        let zone = call.person().await?.zone;
        let said_at = mail::counting_from(call, given(&args.email_id), &args.schedule).await?;
        let schedule = when::parse(&args.schedule, said_at, zone)?;
        let (effect, lead) = match kind {
            ReminderKind::Say => (Effect::Add(1), "Set a reminder"),
            ReminderKind::Prompt => (Effect::Steer, "Schedule a task"),
        };
        let summary = format!("{lead}, {}: {}", schedule.describe(zone), quote(text));
        Ok(Proposal::new(effect, Text::trusted(summary)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: CreateArgs) -> ActionResult<Outcome> {
        let (kind, text) = args.action()?;
        let work = call.work;
        let new = NewReminder::new(kind, text, &args.schedule, work.run.address.clone());
        let email_id = given(&args.email_id);
        call.said_at = mail::counting_from(call, email_id, &args.schedule).await?;
        let mut scope = call.scope().await?;
        let nag = args.nag.unwrap_or(false);
        let new = NewReminder { nag, self_timed: email_id.is_none(), ..new };
        let (id, receipt) = reminders::create(&mut scope, new).await?;
        if let Some((_, mail_id)) = email_id.map(MailId::split) {
            followed_up_mails::mark_reminded(scope.conn, scope.person.id, mail_id, scope.now)
                .await?;
        }

        let outcome = super::outcome(&mut scope, id, receipt, Fate::Made).await?;
        let mut outcome = reach::warned(work, &mut scope, id, outcome).await?;
        outcome.content += &format!(" (id {id})");
        // The operator's zone is stated once, in the welcome. One from a phone number is shakier.
        if work.services.config.default_timezone.is_none()
            && when::depends_on_zone(&args.schedule, scope.said_at, scope.person.zone)
        {
            outcome.shown.push(PartKind::ZoneGuess, zones::guess_again(&mut scope).await?);
        }
        Ok(outcome)
    }
}
