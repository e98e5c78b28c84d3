//! The scheduler agent's tools. A model passes on the person's words, and code finds the time.

use std::sync::Arc;

use async_trait::async_trait;
use chrono_tz::Tz;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{AnyTool, Call, Outcome, Proposal, Tool, stub};
use crate::{
    actions::{
        ActionError, ActionResult, quote,
        reminders::{self, Edit, NewReminder},
    },
    domain::{Effect, RunKind, Text, Trust},
    store::{
        self,
        reminders::{Reminder, ReminderKind},
    },
    when,
};

pub fn tools() -> Vec<Arc<dyn AnyTool>> {
    vec![Arc::new(Create), Arc::new(List), Arc::new(Update), Arc::new(Delete)]
}

/// A reminder as a model may see it.
pub fn for_model(reminder: &Reminder, zone: Tz) -> String {
    let text =
        if reminder.untrusted { stub("reminder", reminder.id) } else { reminder.text.clone() };
    format!("id {}, {}: {text}", reminder.id, reminders::timing(reminder, zone))
}

pub struct Create;

#[derive(Deserialize, JsonSchema)]
pub struct CreateArgs {
    /// When, in the person's own words, in English: "tomorrow at 4", "every weekday 7am".
    schedule: String,
    /// The text to send them then.
    text: Option<String>,
    /// Instead of text: a task for the assistant to carry out then.
    prompt: Option<String>,
}

impl CreateArgs {
    fn action(&self) -> ActionResult<(ReminderKind, &str)> {
        let given = |text: &&str| !text.trim().is_empty();
        match (self.text.as_deref().filter(given), self.prompt.as_deref().filter(given)) {
            (Some(text), None) => Ok((ReminderKind::Say, text)),
            (None, Some(prompt)) => Ok((ReminderKind::Prompt, prompt)),
            _ => Err(ActionError::refused("Give either text or prompt, not both.")),
        }
    }
}

#[async_trait]
impl Tool for Create {
    const NAME: &str = "create_scheduled_job";
    const DESCRIPTION: &str = "Set a one-off or repeating reminder.";
    type Args = CreateArgs;

    async fn propose(&self, call: &Call<'_>, args: &CreateArgs) -> ActionResult<Proposal> {
        let (kind, text) = args.action()?;
        let zone = call.person().await?.zone;
        let schedule = when::parse(&args.schedule, call.said_at, zone)?;
        if call.work.run.kind == RunKind::Scheduled {
            return Err(ActionError::refused(
                "This task is already scheduled and cannot schedule more. Do it now.",
            ));
        }
        let (effect, lead) = match kind {
            ReminderKind::Say => (Effect::Add(1), "Set a reminder"),
            ReminderKind::Prompt => (Effect::Steer, "Schedule a task"),
        };
        let summary = format!("{lead}, {}: {}", schedule.describe(zone), quote(text));
        Ok(Proposal::new(effect, Text::trusted(summary)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: CreateArgs) -> ActionResult<Outcome> {
        let (kind, text) = args.action()?;
        let address = call.work.run.address.clone();
        let mut scope = call.scope().await?;
        let schedule = when::parse(&args.schedule, scope.said_at, scope.person.zone)?;
        let new = NewReminder { kind, text, schedule, address };
        let (id, receipt) = reminders::create(&mut scope, new).await?;
        let outcome = Outcome::receipt(receipt);
        Ok(Outcome { content: format!("{} (id {id})", outcome.content), ..outcome })
    }
}

pub struct List;

#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    /// False when you only need ids. Otherwise the person is sent the list, word for word.
    show: Option<bool>,
}

#[async_trait]
impl Tool for List {
    const NAME: &str = "list_scheduled_jobs";
    const DESCRIPTION: &str = "List the person's reminders with their ids.";
    type Args = ListArgs;

    async fn propose(&self, _: &Call<'_>, _: &ListArgs) -> ActionResult<Proposal> {
        Ok(Proposal::read())
    }

    async fn perform(&self, call: &mut Call<'_>, args: ListArgs) -> ActionResult<Outcome> {
        let scope = call.scope().await?;
        let zone = scope.person.zone;
        let all = store::reminders::current(scope.conn, scope.person.id).await?;
        if all.is_empty() {
            return Ok(Outcome::read("You have no reminders.", Trust::Trusted));
        }
        let lines: Vec<_> = all.iter().map(|reminder| for_model(reminder, zone)).collect();
        let mut outcome = Outcome::read(lines.join("\n"), Trust::Trusted);
        if args.show != Some(false) {
            let ids: Vec<_> = all.iter().map(|reminder| reminder.id).collect();
            store::threads::set_last_list(scope.conn, scope.thread, &ids).await?;
            let numbered =
                (1..).zip(&all).map(|(n, it)| reminders::line(&format!("{n}."), it, zone));
            outcome.shown = Text::join(numbered, "\n");
        }
        Ok(outcome)
    }
}

pub struct Update;

#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    id: i64,
    /// The new time, in the person's words.
    schedule: Option<String>,
    text: Option<String>,
}

#[async_trait]
impl Tool for Update {
    const NAME: &str = "update_scheduled_job";
    const DESCRIPTION: &str = "Change a reminder's time or text.";
    type Args = UpdateArgs;

    async fn propose(&self, call: &Call<'_>, args: &UpdateArgs) -> ActionResult<Proposal> {
        let person = call.person().await?;
        let old = reminders::find(&mut *call.conn().await?, person.id, args.id.into()).await?;
        let mut summary = vec![reminders::line("Change the reminder for", &old, person.zone)];
        if let Some(phrase) = &args.schedule {
            let new = when::adjust(phrase, &old.schedule, old.next_at, call.said_at, person.zone)?;
            summary.push(Text::trusted(format!("New time: {}", new.describe(person.zone))));
        }
        if let Some(text) = &args.text {
            summary.push(Text::trusted(format!("New text: {}", quote(text))));
        }
        if summary.len() == 1 {
            return Err(ActionError::refused("Give a new schedule or a new text."));
        }
        Ok(Proposal::new(Effect::Change(1), Text::join(summary, "\n")))
    }

    async fn perform(&self, call: &mut Call<'_>, args: UpdateArgs) -> ActionResult<Outcome> {
        let edit = Edit { text: args.text.as_deref(), when: args.schedule.as_deref() };
        reminders::edit(&mut call.scope().await?, args.id.into(), edit).await.map(Outcome::receipt)
    }
}

pub struct Delete;

#[derive(Deserialize, JsonSchema)]
pub struct DeleteArgs {
    id: i64,
}

#[async_trait]
impl Tool for Delete {
    const NAME: &str = "delete_scheduled_job";
    const DESCRIPTION: &str = "Delete a reminder.";
    type Args = DeleteArgs;

    async fn propose(&self, call: &Call<'_>, args: &DeleteArgs) -> ActionResult<Proposal> {
        let person = call.person().await?;
        let old = reminders::find(&mut *call.conn().await?, person.id, args.id.into()).await?;
        let summary = reminders::line("Delete the reminder for", &old, person.zone);
        Ok(Proposal::new(Effect::Change(1), summary))
    }

    async fn perform(&self, call: &mut Call<'_>, args: DeleteArgs) -> ActionResult<Outcome> {
        reminders::delete(&mut call.scope().await?, args.id.into()).await.map(Outcome::receipt)
    }
}
