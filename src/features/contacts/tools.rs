//! Sets a reminder for someone else. Code checks that both have agreed, and says why if not.

use schemars::JsonSchema;
use serde::Deserialize;

use super::actions::{self, Recipient};
use crate::{
    base::{Effect, RunKind, Text, Trust},
    engine::{
        reply::PartKind,
        tool::{ActionError, ActionResult, Call, Outcome, Proposal, Tool, quote},
    },
    when,
};

pub struct RemindContact;

#[derive(Deserialize, JsonSchema)]
pub struct RemindArgs {
    /// As the person calls them: "partner".
    who: String,
    schedule: String,
    text: String,
}

async fn recipient(call: &Call<'_>, who: &str) -> ActionResult<Recipient> {
    let run = &call.work.run;
    actions::recipient(&mut *call.conn().await?, run.person, &run.address, who).await
}

/// Why there is nobody to remind. A refusal would reach only the model, and the person needs these
/// very words.
async fn obstacle(call: &Call<'_>, who: &str) -> ActionResult<Option<String>> {
    call.plan(async {
        match recipient(call, who).await {
            Err(ActionError::Refused(why)) => Ok(Some(why)),
            found => found.map(|_| None),
        }
    })
    .await
}

impl Tool for RemindContact {
    const NAME: &str = "remind_contact";
    const DESCRIPTION: &str = "Set a reminder that goes to someone else.";
    type Args = RemindArgs;

    async fn propose(&self, call: &Call<'_>, args: &RemindArgs) -> ActionResult<Proposal> {
        if call.work.run.kind == RunKind::Scheduled {
            return Err(ActionError::refused("A scheduled task cannot remind someone else."));
        }
        if obstacle(call, &args.who).await?.is_some() {
            return Ok(Proposal::read());
        }
        let to = recipient(call, &args.who).await?;
        let time =
            when::parse(&args.schedule, call.said_at, to.person.zone)?.describe(to.person.zone);
        let summary = format!("Remind {}, {time}: {}", quote(&to.name), quote(&args.text));
        // They have agreed to the person's reminders, but not to what a mail or a photo asks for.
        Ok(Proposal::new(Effect::Change(1), Text::trusted(summary)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: RemindArgs) -> ActionResult<Outcome> {
        if let Some(why) = obstacle(call, &args.who).await? {
            let content = format!("Not set. The person is being told this: {why}");
            let notice = Text::marked(why, call.trust.is_untrusted());
            return Ok(Outcome::read(content, Trust::Trusted).showing(PartKind::Notice, notice));
        }
        let to = recipient(call, &args.who).await?;
        let mut scope = call.scope().await?;
        actions::remind(&mut scope, to, &args.text, &args.schedule).await.map(Outcome::receipt)
    }
}
