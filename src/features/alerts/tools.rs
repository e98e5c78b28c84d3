//! Starts, lists and stops watches. None starts without a mailbox and a search that can be run.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{actions, store};
use crate::{
    base::{Effect, Text, Trust},
    connectors::Purpose,
    engine::{
        reply::PartKind,
        tool::{ActionResult, Call, Outcome, Proposal, Tool},
    },
    features::accounts::mailboxes,
};

pub struct Start;

#[derive(Deserialize, JsonSchema)]
pub struct StartArgs {
    /// A search as for get_emails, with no dates: "from:school".
    query: String,
}

impl Tool for Start {
    const NAME: &str = "watch_email";
    const DESCRIPTION: &str = "From now on, text the person about each new mail that matches.";
    type Args = StartArgs;

    async fn propose(&self, call: &Call<'_>, args: &StartArgs) -> ActionResult<Proposal> {
        actions::query(&args.query, call.said_at.with_timezone(&call.work.person.zone))?;
        mailboxes(call.work, Purpose::ReadMail).await?;
        let summary = format!("Text you about {}", actions::describe(&args.query));
        Ok(Proposal::new(Effect::Steer, Text::trusted(summary)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: StartArgs) -> ActionResult<Outcome> {
        let address = call.work.run.address.clone();
        actions::start(&mut call.scope().await?, &args.query, address).await.map(Outcome::receipt)
    }
}

pub struct List;

#[derive(Deserialize, JsonSchema)]
pub struct ListArgs {
    /// False when you only need ids. Otherwise the person is sent the list.
    show: Option<bool>,
}

impl Tool for List {
    const NAME: &str = "list_email_watches";
    const DESCRIPTION: &str = "List the searches being watched, with their ids.";
    const ONLY_READS: bool = true;
    type Args = ListArgs;

    async fn perform(&self, call: &mut Call<'_>, args: ListArgs) -> ActionResult<Outcome> {
        let all = store::current(&mut *call.conn().await?, call.work.run.person).await?;
        let lines = all.iter().map(|watch| actions::line(&format!("id {}:", watch.id), watch));
        let Text { body, untrusted } = Text::join(lines, "\n");
        let content = if all.is_empty() { "There are none.".into() } else { body };
        let shown =
            if args.show == Some(false) { Text::default() } else { actions::numbered(&all) };
        Ok(Outcome::read(content, Trust::stored(untrusted)).showing(PartKind::List, shown))
    }
}

pub struct Stop;

#[derive(Deserialize, JsonSchema)]
pub struct StopArgs {
    id: i64,
}

impl Tool for Stop {
    const NAME: &str = "stop_email_watch";
    const DESCRIPTION: &str = "Stop a watch.";
    type Args = StopArgs;

    async fn propose(&self, call: &Call<'_>, args: &StopArgs) -> ActionResult<Proposal> {
        let person = call.work.run.person;
        let watch = actions::find(&mut *call.conn().await?, person, args.id.into()).await?;
        Ok(Proposal::new(Effect::Change(1), actions::line("Stop watching for", &watch)))
    }

    async fn perform(&self, call: &mut Call<'_>, args: StopArgs) -> ActionResult<Outcome> {
        actions::stop(&mut call.scope().await?, args.id.into()).await.map(Outcome::receipt)
    }
}
