//! Changes and deletes a reminder. An id counts only among the person's own.

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{already_scheduled, given, reach};
use crate::{
    actions::{
        ActionError, ActionResult, quote,
        reminders::{self, Edit},
    },
    domain::{Effect, RunKind, Text},
    tools::{Call, Outcome, Proposal, Tool},
    when,
};

pub struct Update;

#[derive(Deserialize, JsonSchema)]
pub struct UpdateArgs {
    id: i64,
    /// The new time, in the person's words.
    schedule: Option<String>,
    text: Option<String>,
    nag: Option<bool>,
    /// skip leaves out only the next time.
    action: Option<Action>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Pause,
    Resume,
    Skip,
}

impl UpdateArgs {
    fn edit(&self) -> Option<Edit<'_>> {
        let edit = Edit { text: given(&self.text), when: given(&self.schedule), nag: self.nag };
        (edit.text.is_some() || edit.when.is_some() || edit.nag.is_some()).then_some(edit)
    }
}

#[async_trait]
impl Tool for Update {
    const NAME: &str = "update_scheduled_job";
    const DESCRIPTION: &str = "Change a reminder.";
    type Args = UpdateArgs;

    async fn propose(&self, call: &Call<'_>, args: &UpdateArgs) -> ActionResult<Proposal> {
        if call.work.run.kind == RunKind::Scheduled {
            return Err(already_scheduled());
        }
        let person = call.person().await?;
        let old = reminders::find(&mut *call.conn().await?, person.id, args.id.into()).await?;
        let lead = match args.action {
            Some(Action::Pause) => "Pause the reminder for",
            Some(Action::Resume) => "Resume the reminder for",
            Some(Action::Skip) => "Skip the reminder for",
            None if args.edit().is_some() => "Change the reminder for",
            None => return Err(ActionError::refused("Give a schedule, a text or an action.")),
        };
        let Edit { text, when: phrase, nag } = args.edit().unwrap_or_default();
        let adjust = |it| when::adjust(it, &old.schedule, old.next_at, call.said_at, person.zone);
        let time = phrase.map(adjust).transpose()?;
        let details = [
            time.map(|new| format!("New time: {}", new.describe(person.zone))),
            text.map(|text| format!("New text: {}", quote(text))),
            nag.map(|nag| format!("Repeat until done: {}", if nag { "yes" } else { "no" })),
        ];
        let details = details.into_iter().flatten().map(Text::trusted);
        let summary = [reminders::line(lead, &old, person.zone)].into_iter().chain(details);
        Ok(Proposal::new(Effect::Change(1), Text::join(summary, "\n")))
    }

    async fn perform(&self, call: &mut Call<'_>, args: UpdateArgs) -> ActionResult<Outcome> {
        let work = call.work;
        let (scope, id) = (&mut call.scope().await?, args.id.into());
        let edited = match args.edit() {
            Some(edit) => reminders::edit(scope, id, edit).await?,
            None => Text::default(),
        };
        let acted = match args.action {
            Some(Action::Pause) => reminders::pause(scope, id).await?,
            Some(Action::Resume) => reminders::resume(scope, id).await?,
            Some(Action::Skip) => reminders::skip(scope, id).await?,
            None => Text::default(),
        };
        reach::warned(work, scope, id, Outcome::receipt(Text::join([edited, acted], "\n"))).await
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
