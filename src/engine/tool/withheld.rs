//! Fetches what prompts and lists show only as a stub. The text comes with its mark.

use futures::future::BoxFuture;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    action::{ActionError, ActionResult},
    call::Call,
    definition::Tool,
    outcome::Outcome,
};
use crate::{
    base::{Text, Trust, without_tokens},
    engine::{
        conversation::{STUB_OPENING, history, media},
        run::Work,
    },
};

pub struct ReadStored;

impl ReadStored {
    pub fn is_needed_for(prompt: &str) -> bool {
        prompt.contains(STUB_OPENING)
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct ReadArgs {
    kind: String,
    id: i64,
}

impl Tool for ReadStored {
    const NAME: &str = "read_withheld";
    const DESCRIPTION: &str = "Read what is behind a [withheld KIND ID] stub, only if the task depends on it. Read all \
         that you need at once.";
    const ONLY_READS: bool = true;
    type Args = ReadArgs;

    async fn perform(&self, call: &mut Call<'_>, args: ReadArgs) -> ActionResult<Outcome> {
        let kinds = &call.work.services.abilities().withheld;
        let Some((_, read)) = kinds.iter().find(|(kind, _)| args.kind.eq_ignore_ascii_case(kind))
        else {
            let kinds: Vec<_> = kinds.iter().map(|(kind, _)| *kind).collect();
            return Err(ActionError::refused(format!("The kinds are: {}.", kinds.join(", "))));
        };
        let found = read(call.work, args.id).await?;
        let text = found.ok_or_else(|| ActionError::refused("No such entry."))?;
        Ok(Outcome::read(without_tokens(&text.body), Trust::stored(text.untrusted)))
    }
}

pub fn engine_kinds() -> Vec<(&'static str, ReadWithheld)> {
    vec![
        ("message", |work, id| Box::pin(message(work, id))),
        ("photo", |work, id| Box::pin(file(work, id))),
        ("document", |work, id| Box::pin(file(work, id))),
        ("name", |work, _| {
            let name =
                work.person.name.as_ref().map(|it| Text::marked(it, work.person.name_untrusted));
            Box::pin(std::future::ready(Ok(name)))
        }),
    ]
}

async fn message(work: &Work, id: i64) -> sqlx::Result<Option<Text>> {
    let found =
        history::find(&mut *work.services.conn().await?, work.run.thread, id.into()).await?;
    Ok(found.map(|it| Text::marked(it.body, it.untrusted)))
}

/// A tool's result is text, so the agent loop shows the file itself.
async fn file(work: &Work, id: i64) -> sqlx::Result<Option<Text>> {
    let found = media::find(&mut *work.services.conn().await?, work.run.thread, id.into()).await?;
    Ok(found.map(|_| Text::marked("It follows.", true)))
}

/// Fetches the text behind a `[withheld KIND ID]` stub.
pub type ReadWithheld = fn(&Work, i64) -> BoxFuture<'_, sqlx::Result<Option<Text>>>;
